// The host's loop from wit/files.wit.
import type { Root } from "../generated/ponytail.js";
import { call, type files } from "./component.js";
import { type Environment, Roots } from "./roots.js";

/** Where a call looks for settings. Both default to this process's. */
export interface Place {
  env?: Environment;
  cwd?: string;
}

const MOST_ROUNDS = 16;

export function drive<T>(
  { env = process.env, cwd = "." }: Place,
  harnessFolder: string | undefined,
  round: (component: Root, context: files.Context) => [files.Effects, T],
): T {
  const roots = new Roots(env, cwd, harnessFolder);
  const ours = Object.keys(env).filter((name) => name.startsWith("PONYTAIL_"));
  const context: files.Context = { variables: ours.map((name) => [name, env[name] ?? ""]), files: [] };
  const written = new Set<string>();

  const succeeds = (write: files.Write): boolean => {
    const key = JSON.stringify(write);
    const error = written.has(key) ? undefined : roots.write(write);
    written.add(key);
    const file = context.files.find(
      ({ location }) => location.root === write.location.root && location.name === write.location.name,
    );
    if (file && error !== undefined) file.writeError = error;
    return error === undefined;
  };

  for (let count = 0; count < MOST_ROUNDS; count++) {
    const [effects, value] = call((component) => round(component, context));
    context.files.push(...effects.reads.flatMap((location) => roots.read(location, effects.folder)));
    if (effects.reads.length > 0 || !effects.writes.every(succeeds)) continue;
    if (effects.prune) roots.prune(effects.prune);
    return value;
  }
  throw new Error(`the component gave no answer in ${MOST_ROUNDS} rounds`);
}
