// ponytail-wasm/gate: the context gate alone, as a Cordis plugin.
import { failOpen } from "../adapter.js";
import { gate } from "../core.js";
import { guard, tell } from "./guard.js";
import type { Context } from "./types.js";

export const name = "ponytail-gate";
export const inject: string[] = [];

export function apply(ctx: Context, config?: unknown): void {
  const safely = failOpen((message) => tell(ctx, message));
  if (config === null) throw new TypeError(`${name}: config must be an object, not null`);
  try {
    const checked = gate.configure(config);
    guard(ctx, safely, () => checked);
  } catch (error) {
    // A bad config is the user's to mend. A fault of ours must not stop the harness.
    if (error instanceof TypeError) throw new TypeError(`${name}: ${error.message}`);
    safely(() => {
      throw error;
    });
  }
}
