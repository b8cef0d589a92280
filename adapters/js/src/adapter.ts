// What every adapter needs.
import { fileURLToPath } from "node:url";
import { reason } from "./roots.js";

export const COMMAND = { name: "ponytail", description: "Show or switch the ponytail level (lite, full, ultra, off)" };

export const skillFolder = (name: string): string => fileURLToPath(new URL(`../../../skills/${name}`, import.meta.url));

/** Runs `work`, which may be async. If it fails, the result is undefined. */
export type Safely = <T>(work: () => T) => T | undefined;

/** A fault of ours never fails the user's turn. Each kind is reported once. */
export function failOpen(warn: (message: string) => void): Safely {
  const seen = new Set<string>();
  const report = (error: unknown): undefined => {
    const message = `ponytail failed, and left the request as it was: ${reason(error)}`;
    try {
      if (seen.size < seen.add(message).size) warn(message);
    } catch {
      console.error(message);
    }
  };
  return <T>(work: () => T) => {
    try {
      const result = work();
      return (result instanceof Promise ? result.catch(report) : result) as T;
    } catch (error) {
      return report(error);
    }
  };
}
