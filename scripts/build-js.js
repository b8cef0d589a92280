// Builds the npm package: npm runs this as `prepare`.
import { execSync } from "node:child_process";
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { transpile } from "@bytecodealliance/jco-transpile";
import { build } from "esbuild";

const [generated, dist] = ["adapters/js/generated", "adapters/js/dist"];
for (const folder of [generated, dist]) rmSync(folder, { recursive: true, force: true });

// No JS runtime loads a component directly, so jco takes out its core modules and writes glue for them.
const { files } = await transpile("ponytail.wasm", {
  name: "ponytail",
  outDir: generated,
  instantiation: "sync",
  // jco's WASI shim would grant the whole file system and the network.
  wasiShim: false,
  perfSyncFastPath: true,
});
for (const [path, bytes] of Object.entries(files)) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, bytes);
}

execSync("tsc -p adapters/js", { stdio: "inherit" });

// Loading is mostly finding and parsing files, so the library becomes one small one.
await build({
  entryPoints: ["adapters/js/src/core.ts"],
  outdir: dist,
  bundle: true,
  minify: true,
  format: "esm",
  platform: "node",
  define: {
    DIGEST: `"sha256:${createHash("sha256").update(readFileSync("ponytail.wasm")).digest("hex")}"`,
    VERSION: JSON.stringify(JSON.parse(readFileSync("package.json", "utf8")).version),
  },
});
for (const path of [
  `${generated}/ponytail.js`,
  `${dist}/component.js`,
  ...["drive", "gate-session", "looks"].map((name) => `${dist}/${name}.js`),
])
  rmSync(path);
