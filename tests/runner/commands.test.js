// The command line, in the runner and under `wasmtime run`.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Home } from "../rig/home.js";
import { assertRules } from "../rig/model.js";
import { RELEASES, replay } from "../rig/released.js";
import { ROOT, VERSION } from "../rig/tools.js";

test("every released command works in the runner", (t) => {
  for (const { everywhere, runner } of RELEASES) replay([...everywhere, ...runner], new Home(t).ponytail);
});

test("--version is the package's", (t) => {
  assert.equal(new Home(t).ponytail(["--version"]).stdout, `ponytail ${VERSION}\n`);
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
  assert.match(home.runSync("bash", ["-c", script]).stdout, /=\(\[0\]="codex" \[1\]="copilot" \[2\]="codebuddy"\)/);
});

test("with no arguments it answers a hook's payload, and never exits 2", (t) => {
  const home = new Home(t);
  for (const [file, level] of [
    ["claude/SessionStart-startup", "full"],
    ["qwen/UserPromptSubmit-slash", "lite"],
    ["vscode/SessionStart-new", "full"],
  ]) {
    const { status, stdout } = home.ponytail([], { input: readFileSync(join(ROOT, `tests/payloads/${file}.json`)) });
    assert.equal(status, 0);
    assertRules({ text: JSON.parse(stdout).hookSpecificOutput.additionalContext }, level);
  }
  for (const input of ["", "{", "[]"]) assert.equal(home.ponytail([], { input }).status, 0);
});

test("only a manifest that asks for it has a command stop the prompt, and not in a harness that borrows it", (t) => {
  const home = new Home(t);
  const answer = (flags, fields) =>
    JSON.parse(
      home.ponytail(["hook", "claude", "prompt", ...flags], {
        input: JSON.stringify({ session_id: "s", prompt: "/ponytail ultra", ...fields }),
      }).stdout,
    );
  assert.equal(answer([]).continue, undefined);
  assert.deepEqual(answer(["--may-stop"]), { continue: false, stopReason: "PONYTAIL MODE CHANGED — level: ultra" });
  assert.equal(answer(["--may-stop"], { prompt: "/ponytail ultra go" }).continue, undefined);
  assert.deepEqual(Object.keys(answer(["--may-stop"], { cursor_version: "3" })), ["additional_context"]);
});

test("the offer of a status line is made once, in a session that someone attends", (t) => {
  const home = new Home(t);
  const start = (attended) =>
    JSON.stringify(
      home.hook(
        "claude",
        "session-start",
        { session_id: attended },
        { env: { CLAUDE_CODE_SESSION_ATTENDED: attended } },
      ),
    );
  assert.deepEqual(
    ["0", "1", "2"].map((attended) => start(attended).includes("STATUSLINE")),
    [false, true, false],
  );
});

test("a compaction shuts the gate, unless it failed", (t) => {
  const isOpen = (data) => {
    const input = JSON.stringify({ events: [{ type: "tool/call" }, { type: "compaction/end", data }] });
    return JSON.parse(new Home(t).ponytail(["gate"], { input }).stdout).open;
  };
  assert.deepEqual([{}, { error: "no" }].map(isOpen), [false, true]);
});

test("the gate names a near miss for an event's type", (t) => {
  const { status, stderr } = new Home(t).ponytail(["gate"], { input: '{"events": [{"type": "tool-call"}]}' });
  assert.ok(status === 1 && stderr.includes("did you mean tool/call"));
});

test("in Copilot CLI our text is put back, if another plugin's has replaced it", (t) => {
  const home = new Home(t);
  const turn = (prompt, sent) => {
    const { additionalContext } = home.hook("copilot", "prompt", { sessionId: "s", prompt });
    return home.hook("copilot", "sending", { sessionId: "s", transformedPrompt: sent ?? additionalContext });
  };
  assertRules({ text: turn("hello", "THEIRS").modifiedTransformedPrompt }, "full");
  assert.equal(turn("/ponytail ultra"), null);
});

test("each CodeBuddy process gets the rules once, whether its start hook or its prompt hook runs first", (t) => {
  const home = new Home(t);
  const orders = [
    ["prompt", "session-start", "prompt"],
    ["session-start", "prompt", "prompt"],
  ];
  for (const [port, events] of [...orders, ...orders].entries()) {
    const env = { CODEBUDDY_SERVICE_PROXY_URL: `http://127.0.0.1:${port}/` };
    const speaks = (event, at) => {
      const fields = event === "prompt" ? { prompt: "go" } : { source: port ? "resume" : "startup" };
      const payload = { session_id: "s", generation_id: `${port}-${at >> 1}`, ...fields };
      return home.hook("codebuddy", event, payload, { env }) !== null;
    };
    assert.deepEqual(
      events.map(speaks),
      events.map((_, at) => at === events.indexOf("prompt")),
    );
  }
});
