// The command line, in the runner and under `wasmtime run`.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Home } from "../rig/home.js";
import { wasmtimeRun } from "../rig/hosts.js";
import { assertRules } from "../rig/model.js";
import { bin, ROOT, RUNNER, VERSION } from "../rig/tools.js";

const released = JSON.parse(readFileSync(join(ROOT, "tests/frozen/commands-1.0.0.json"), "utf8"));

function replay(calls, run) {
  for (const { args, stdin = "", env, status = 0, stdout = "", stderr = "" } of calls) {
    const result = run(args.split(" "), { input: typeof stdin === "string" ? stdin : JSON.stringify(stdin), env });
    assert.ok(
      result.status === status && result.stdout.includes(stdout) && result.stderr.includes(stderr),
      `${args}: ${result.status} ${result.stdout}${result.stderr}`,
    );
  }
}

test("every released command works in the runner", (t) =>
  replay([...released.everywhere, ...released.runner], new Home(t).ponytail));

test("and under wasmtime run", (t) => {
  const home = new Home(t);
  const [run, ...rest] = wasmtimeRun(home, "claude");
  replay(released.everywhere, (args, options) =>
    home.runSync(bin("wasmtime"), [run, "--env=NO_COLOR", ...rest, ...args], options),
  );
});

test("wasmtime run with no folders prints the rules, and says when it cannot remember", (t) => {
  const home = new Home(t);
  const bare = wasmtimeRun(home).filter((word) => !word.startsWith("--dir"));
  assert.equal(home.runSync(bin("wasmtime"), bare).stdout, home.ponytail(["rules"]).stdout);
  const { stdout } = home.runSync(bin("wasmtime"), [...bare, "hook", "claude", "prompt"], {
    input: '{"session_id": "s", "prompt": "/ponytail lite"}',
  });
  assert.match(JSON.parse(stdout).systemMessage, /^PONYTAIL ERROR.*--dir FOLDER::\/state/);
});

test("--version is the package's, and the runner is under 4 MB", (t) => {
  assert.equal(new Home(t).ponytail(["--version"]).stdout, `ponytail ${VERSION}\n`);
  assert.ok(statSync(RUNNER).size < 4_000_000);
});

test("the project's folder is the nearest one, up to the repository's root", (t) => {
  const home = new Home(t);
  const cwd = home.at("project/a/b");
  mkdirSync(cwd, { recursive: true });
  for (const [folder, defaultMode, expected] of [
    [".", "off", "full"],
    ["project", "lite", "lite"],
    ["project/a", "ultra", "ultra"],
  ]) {
    home.write(`${folder}/.ponytail/config.json`, { defaultMode });
    assertRules({ text: home.ponytail(["rules"], { cwd }).stdout }, expected);
  }
});

test("a bad config fails a command, which names the file and the line", (t) => {
  const home = new Home(t);
  const path = home.write(".config/ponytail/config.json", "{\n\n]");
  for (const args of [["rules"], ["default"], ["default", "lite"]]) {
    const { status, stderr } = home.ponytail(args);
    assert.ok(status === 1 && stderr.includes(`${path}: `) && stderr.includes("line 3"), stderr);
  }
});

test("the status line's offer holds the runner's path only if it is plain", (t) => {
  for (const [argv0, offered] of [
    ["/opt/bin/ponytail", "/opt/bin/ponytail"],
    ["/opt/$(a) b/ponytail", "ponytail"],
  ]) {
    const { hookSpecificOutput } = new Home(t).hook("claude", "session-start", { session_id: "s" }, { argv0 });
    assert.ok(hookSpecificOutput.additionalContext.endsWith(`"command": "${offered} statusline"}`));
  }
});

test("bash completes commands and harnesses", (t) => {
  const home = new Home(t);
  home.write("completions", home.ponytail(["completions", "bash"]).stdout);
  const script =
    "source ~/completions; COMP_WORDS=(ponytail install co); COMP_CWORD=2; _ponytail ponytail co install; declare -p COMPREPLY";
  assert.match(home.runSync("bash", ["-c", script]).stdout, /=\(\[0\]="codex" \[1\]="copilot"\)/);
});
