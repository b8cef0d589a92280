// Where the checkout, the runner and the pinned tools are.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const RUNNER = join(ROOT, "target/release/ponytail");
export const WASM = join(ROOT, "ponytail.wasm");
export const DIGEST = `sha256:${createHash("sha256").update(readFileSync(WASM)).digest("hex")}`;
export const VERSION = JSON.parse(readFileSync(join(ROOT, "package.json"), "utf8")).version;
/** What scripts/package builds. */
export const PACKAGES = join(ROOT, "target/packages");
export const PYTHON_PATH = { PYTHONPATH: join(PACKAGES, "site"), PYTHONDONTWRITEBYTECODE: "1" };

const found = new Map();

export function tool(name) {
  if (!found.has(name)) found.set(name, execFileSync(join(ROOT, "scripts/tool"), [name], { encoding: "utf8" }).trim());
  return found.get(name);
}

export const bin = (name, program = name) => join(tool(name), "bin", program);
