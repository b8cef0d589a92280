#!/usr/bin/env node
// `npx ponytail-wasm`: runs the native runner from this platform's package, else the JS host.
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

const name = `ponytail-wasm-${process.platform}-${process.arch}`;

/** Its exit status, unless it is missing or cannot run here. */
function runNative(): number | undefined {
  try {
    const runner = createRequire(import.meta.url).resolve(
      `${name}/bin/ponytail${process.platform === "win32" ? ".exe" : ""}`,
    );
    const env = { ...process.env, PONYTAIL_PACKAGE: fileURLToPath(new URL("../../..", import.meta.url)) };
    const { status, error } = spawnSync(runner, process.argv.slice(2), { stdio: "inherit", env });
    return error ? undefined : (status ?? 1);
  } catch {
    return undefined;
  }
}

process.exitCode = runNative() ?? (await (await import("./cli.js")).run(process.argv.slice(2), name));
