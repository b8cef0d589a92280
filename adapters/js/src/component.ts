// The component's exports, on an instance with no capability that is replaced after a trap.
import { readFileSync } from "node:fs";
import { type ImportObject, instantiate, type Root } from "../generated/ponytail.js";

export type * as gate from "../generated/interfaces/exports/ponytail-core-gate.js";
export type * as observe from "../generated/interfaces/exports/ponytail-core-observe.js";
export type * as rules from "../generated/interfaces/exports/ponytail-core-rules.js";
export type * as scan from "../generated/interfaces/exports/ponytail-core-scan.js";
export type * as session from "../generated/interfaces/exports/ponytail-core-session.js";
export type * as setup from "../generated/interfaces/exports/ponytail-core-setup.js";
export type * as files from "../generated/interfaces/ponytail-core-files.js";

const modules = new Map<string, WebAssembly.Module>();
let instance: Root | undefined;

function compile(name: string): WebAssembly.Module {
  const module =
    modules.get(name) ?? new WebAssembly.Module(readFileSync(new URL(`../generated/${name}`, import.meta.url)));
  modules.set(name, module);
  return module;
}

function trap(): never {
  throw new WebAssembly.RuntimeError("the component called an import");
}

const everyName = (value: unknown): unknown => new Proxy({}, { get: () => value });

// jco's glue tries `promising` on each export. Where it is missing, V8 takes 100 ms to word the errors.
const globals = { WebAssembly: Object.create(WebAssembly, { promising: { value: trap } }) };

export function call<T>(work: (component: Root) => T): T {
  try {
    instance ??= instantiate(compile, everyName(everyName(trap)) as ImportObject, undefined, { shim: { globals } });
    return work(instance);
  } catch (error) {
    // jco throws a function's own `result` error, as bare text. The instance is sound.
    if (typeof error === "string") throw new TypeError(error);
    instance = undefined;
    throw error;
  }
}
