// A transcript that cannot be used falls back on memory, and never costs a prompt.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";
import { Home } from "../rig/home.js";
import { assertRules } from "../rig/model.js";
import { RUNNER } from "../rig/tools.js";

const line = (record) => `${JSON.stringify(record)}\n`;
const said = (uuid, parentUuid, text) =>
  line({
    uuid,
    parentUuid,
    type: "attachment",
    attachment: { type: "hook_additional_context", content: [text], hookEvent: "UserPromptSubmit" },
  });
const reply = (uuid, parentUuid, text = "") =>
  line({ uuid, parentUuid, type: "assistant", message: { content: text } });

function session(t) {
  const home = new Home(t);
  const transcript_path = home.at("t.jsonl");
  function prompt(prompt, harness = "claude") {
    const input = JSON.stringify({ session_id: "s", transcript_path, prompt });
    const { status, stdout } = home.runSync(
      "prlimit",
      [`--as=${256 << 20}`, "--cpu=10", RUNNER, "hook", harness, "prompt"],
      { input },
    );
    assert.equal(status, 0);
    assert.equal(home.read(`.local/state/ponytail/${harness}.error`), null);
    return { text: stdout && JSON.parse(stdout).hookSpecificOutput.additionalContext };
  }
  return { home, prompt, path: transcript_path };
}

for (const [name, make] of Object.entries({
  missing: () => {},
  "a pipe": ({ home, path }) => home.runSync("mkfifo", [path]),
  "a folder": ({ path }) => fs.mkdirSync(path),
  "8 GiB with no line break": ({ home }) => fs.truncateSync(home.write("t.jsonl", ""), 8 * 2 ** 30),
  "cut mid-line": ({ home }) => home.write("t.jsonl", '{"uuid": "a", "type": "atta'),
  "in an unknown format": ({ home }) => home.write("t.jsonl", line({ kind: "new" }).repeat(500_000)),
  "not text": ({ home }) => home.write("t.jsonl", Buffer.alloc(4 << 20, Buffer.from([0xff, 10, 0]))),
})) {
  test(`a transcript that is ${name}`, (t) => {
    const it = session(t);
    make(it);
    for (const harness of ["claude", "codex", "gemini"]) {
      assertRules(it.prompt("hello", harness), "full");
      assert.equal(it.prompt("again", harness).text, "");
      assert.match(it.prompt("/ponytail ultra", harness).text, /\*\*ultra/);
    }
  });
}

test("a rewind is seen at the end of a transcript that is longer than we read", (t) => {
  const { prompt, path } = session(t);
  fs.writeFileSync(path, said("a", null, prompt("hello").text) + reply("r0", "a"));
  for (let turn = 1; turn <= 20; turn++) {
    assert.equal(prompt("go on").text, "");
    fs.appendFileSync(path, reply(`r${turn}`, `r${turn - 1}`, "x".repeat(1 << 20)));
  }
  fs.appendFileSync(path, said("b", "r20", prompt("/ponytail ultra now").text) + reply("c", "b"));
  assert.equal(prompt("go on").text, "");
  fs.appendFileSync(path, reply("d", "r20"));
  const { text } = prompt("go on");
  assert.ok(text.includes("| **ultra** |") && !text.includes("MODE ACTIVE"), text);
});

test("with a state folder that cannot be written, Gemini's transcript shows that it has its copy", (t) => {
  const { home, path } = session(t);
  home.write(".local/state", "a file");
  const hook = () =>
    home.hook("gemini", "prompt", { session_id: "s", transcript_path: path, prompt: "hello" })?.hookSpecificOutput
      ?.additionalContext;
  const content = [{ text: "hello" }, { text: `<hook_context>${hook()}</hook_context>` }];
  fs.writeFileSync(path, line({ sessionId: "s" }) + line({ id: "a", type: "user", content }));
  assertRules({ text: content[1].text }, "full");
  assert.equal(hook(), undefined);
});
