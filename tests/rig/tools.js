// Where the checkout, the runner and the pinned tools are.
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const RUNNER = join(ROOT, "target/release/ponytail");
export const WASM = join(ROOT, "ponytail.wasm");
/** What scripts/package builds. */
export const PACKAGES = join(ROOT, "target/packages");

const found = new Map();

export function tool(name) {
  if (!found.has(name)) found.set(name, execFileSync(join(ROOT, "scripts/tool"), [name], { encoding: "utf8" }).trim());
  return found.get(name);
}

export const bin = (name, program = name) => join(tool(name), "bin", program);
