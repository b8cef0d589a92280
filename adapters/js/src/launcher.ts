#!/usr/bin/env node
// `npx ponytail-wasm`: runs the native runner from this platform's package. Installed hooks call the runner itself.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { reason } from "./roots.js";

const name = `ponytail-wasm-${process.platform}-${process.arch}`;
try {
  const runner = createRequire(import.meta.url).resolve(
    `${name}/bin/ponytail${process.platform === "win32" ? ".exe" : ""}`,
  );
  const { status, error } = spawnSync(runner, process.argv.slice(2), { stdio: "inherit" });
  if (error) throw error;
  process.exitCode = status ?? 1;
} catch (error) {
  const cause = reason(error).split("\n")[0];
  console.error(`ponytail: ${cause}\nInstall the package ${name}, or build the runner with \`cargo install\`.`);
  process.exitCode = process.argv[2] === "hook" ? 0 : 1;
}
