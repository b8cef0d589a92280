// The packages, installed outside the checkout, and the examples in docs/hosting.md.
import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Home } from "../rig/home.js";
import { claude } from "../rig/hook-harnesses.js";
import { assertRules } from "../rig/model.js";
import { tarball, useRegistry } from "../rig/npm-registry.js";
import { pi } from "../rig/pi.js";
import { bin, PYTHON_PATH, ROOT, RUNNER, tool, WASM } from "../rig/tools.js";

const example = (language, at = 1) =>
  readFileSync(join(ROOT, "docs/hosting.md"), "utf8").split(`\`\`\`${language}\n`)[at].split("```")[0];
const assertGate = ({ stdout }) => assert.match(stdout, /^\W+typed\W+\n\W+agents-md\W+$/);
const assertUltra = ({ stdout }) => assertRules({ text: stdout }, "ultra");

test("npx ponytail-wasm install claude needs no Rust and no install script, and the hooks need no Node", async (t) => {
  const { home, model, say } = await claude(t);
  await useRegistry(t, home);
  await home.run("npx", ["--yes", "--ignore-scripts", "ponytail-wasm", "install", "claude"]);
  await home.run("rm", ["-r", home.at(".npm")]);
  home.env.PATH = join(tool("claude"), "bin");
  assertRules(await model.turn(() => say({}, "hello")), "full");
});

test("the JS example runs on the tarball, and without a runner the command gives the same answers", async (t) => {
  const home = new Home(t, { tools: ["node20"] });
  await useRegistry(t, home);
  home.write("project/package.json", {});
  await home.run("npm", ["install", "--ignore-scripts", "--omit=optional", tarball()]);
  assertUltra(await home.run("node", [home.write("project/host.mjs", example("js"))]));
  assertGate(await home.run("node", [home.write("project/gate.mjs", example("js", 2))]));
  const native = new Home(t);
  for (const [command, input] of [
    ["default lite"],
    ["rules --level ultra --subagent"],
    ["rules --level ulrta"],
    ["hook codex session-start", '{"session_id": "s"}'],
    ["hook claude prompt --may-stop", '{"session_id": "s", "prompt": "/ponytail ultra"}'],
    ["statusline", '{"session_id": "s"}'],
    ["gate", '{"contexts": [1]}'],
  ]) {
    const [ours, theirs] = [
      [home, "node_modules/.bin/ponytail"],
      [native, RUNNER],
    ].map(([it, program]) => {
      const { status, stdout, stderr } = it.runSync(program, command.split(" "), { input });
      return `${status} ${stdout} ${stderr}`.replaceAll(it.path, "");
    });
    assert.equal(ours, theirs);
  }
  assert.match(home.runSync("node_modules/.bin/ponytail", ["doctor"]).stderr, /needs the native runner/);
});

test("npx ponytail-wasm install pi finds its own package", async (t) => {
  const { home, model, ask } = await pi(t, (home) => home.run("npx", ["--yes", "ponytail-wasm", "install", "pi"]));
  await home.run("rm", ["-r", home.at(".npm")]);
  assertRules(await model.turn(() => ask("hello")), "full");
});

test("the Python example runs on the wheel", async (t) => {
  assertUltra(await new Home(t).run(bin("python"), ["-c", example("python")], { env: PYTHON_PATH }));
  assertGate(await new Home(t).run(bin("python"), ["-c", example("python", 2)], { env: PYTHON_PATH }));
});

test("the shell example runs", async (t) => {
  const home = new Home(t, { tools: ["wasmtime"] });
  copyFileSync(WASM, join(home.project, "ponytail.wasm"));
  const { stdout } = await home.run("sh", ["-ec", example("sh")]);
  assertUltra({ stdout });
  assert.match(stdout, /"open":false,"contexts":\[\]/);
});

test("the Rust example runs", async (t) => {
  assertUltra(await new Home(t).run(join(ROOT, "target/debug/examples/host"), [], { cwd: ROOT }));
});
