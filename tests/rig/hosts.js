// The hosts of the component, each as a function from a hook's call to what it prints.
import assert from "node:assert/strict";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Home } from "./home.js";
import { bin, PYTHON_PATH, ROOT, RUNNER, tool, WASM } from "./tools.js";

/** A home in which every harness has a folder for its flag files. */
export function hookHome(t, env) {
  const home = new Home(t, { env });
  home.env.PLUGIN_DATA = home.env.COPILOT_PLUGIN_DATA = home.at("plugin-data");
  return home;
}

/** The arguments that give `wasmtime run` what the other hosts find for themselves. */
export function wasmtimeRun(home, harness, component = WASM) {
  const own = { claude: ".claude", qoder: ".qoder" }[harness] ?? "plugin-data";
  const folders = {
    config: ".config/ponytail",
    state: ".local/state/ponytail",
    project: "project/.ponytail",
    harness: own,
  };
  for (const path of Object.values(folders)) mkdirSync(home.at(path), { recursive: true });
  // Otherwise each home compiles the component again.
  const cache = home.write(
    "../wasmtime.toml",
    `[cache]\ndirectory = ${JSON.stringify(join(tool("wasmtime"), "cache"))}\n`,
  );
  return [
    "run",
    `-Ccache-config=${cache}`,
    ...Object.entries(folders).map(([root, path]) => `--dir=${home.at(path)}::/${root}`),
    ...Object.keys(home.env).flatMap((name) => (name.startsWith("PONYTAIL_") ? `--env=${name}` : [])),
    component,
  ];
}

export const spawned = (command) => async (home, harness, event, input) => {
  const [program, ...args] = command(home, harness);
  const { stdout, stderr } = await home.run(program, [...args, "hook", harness, event], { input });
  assert.equal(stderr, "");
  return stdout.trimEnd();
};

/** A library is loaded once, by a script that takes a call on each line. */
function library(t, program, script, env) {
  const child = new Home(t).start(program, [join(ROOT, "tests/rig", script)], { env });
  const lines = createInterface(child.stdout)[Symbol.asyncIterator]();
  return async (home, harness, event, payload) => {
    child.stdin.write(`${JSON.stringify({ env: home.env, cwd: home.project, harness, event, payload })}\n`);
    const { value, done } = await lines.next();
    assert.ok(!done, child.printed.stderr);
    child.printed.stdout = "";
    return JSON.parse(value);
  };
}

export const HOSTS = {
  runner: () => spawned(() => [RUNNER]),
  wasmtime: () => spawned((home, harness) => [bin("wasmtime"), ...wasmtimeRun(home, harness)]),
  node: (t) => library(t, process.execPath, "serve-hooks.js"),
  node20: (t) => library(t, bin("node20", "node"), "serve-hooks.js"),
  bun: (t) => library(t, bin("bun"), "serve-hooks.js"),
  python: (t) => library(t, bin("python"), "serve_hooks.py", PYTHON_PATH),
};
