// Turns ponytail.wasm into core modules and JS glue, since no JS runtime loads a component directly.
import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { transpile } from "@bytecodealliance/jco-transpile";

const outDir = "adapters/js/generated";
const { files } = await transpile("ponytail.wasm", {
  name: "ponytail",
  outDir,
  instantiation: "sync",
  // jco's WASI shim would grant the whole file system and the network.
  wasiShim: false,
  minify: true,
  perfSyncFastPath: true,
});
for (const folder of [outDir, "adapters/js/dist"]) rmSync(folder, { recursive: true, force: true });
for (const [path, bytes] of Object.entries(files)) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
}
