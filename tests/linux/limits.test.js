// One test for each limit in docs/limits.md. Every run is capped in memory and in processor time.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";
import { Home } from "../rig/home.js";
import { assertRules } from "../rig/model.js";
import { RUNNER } from "../rig/tools.js";

const CONFIG = ".config/ponytail/config.json";
const ERROR = ".local/state/ponytail/codex.error";
const CAPPED = [`--as=${768 << 20}`, "--cpu=60", RUNNER];

function hook(home, event, payload) {
  const input = typeof payload === "string" ? payload : JSON.stringify({ session_id: "s", ...payload });
  const { status, stdout, stderr } = home.runSync("prlimit", [...CAPPED, "hook", "codex", event], { input });
  assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
  const answer = stdout ? JSON.parse(stdout) : {};
  return { text: answer.hookSpecificOutput?.additionalContext ?? "", shown: answer.systemMessage ?? "" };
}

/** The pipe is never closed, so a hook that waited for that would never end. */
async function withOpenPipe(home, event, feed) {
  const child = home.start("prlimit", [...CAPPED, "hook", "codex", event], { timeout: 60_000 });
  feed(child.stdin);
  const { status, stdout } = await child.ended;
  assert.equal(status, 0);
  return { text: stdout };
}

test("a whole value is answered while stdin stays open", async (t) => {
  const { text } = await withOpenPipe(new Home(t), "prompt", (stdin) =>
    stdin.write('{"session_id": "s", "prompt": "/ponytail lite"}'),
  );
  assertRules({ text }, "lite");
});

test("with nothing on stdin, or a trickle, start and subagent events still inject", async (t) => {
  const trickle = (stdin) => {
    stdin.write("{");
    const timer = setInterval(() => stdin.write(" "), 100);
    t.after(() => clearInterval(timer));
  };
  const runs = [
    ["session-start", () => {}],
    ["subagent-start", () => {}],
    ["session-start", trickle],
  ];
  for (const answer of await Promise.all(runs.map((run) => withOpenPipe(new Home(t), ...run))))
    assertRules(answer, "full");
});

test("a payload of 32 MiB is read whatever it holds, and a larger one is refused", (t) => {
  const fill = (open, unit, close, size) =>
    open + unit.repeat((size - open.length - close.length) / unit.length) + close;
  const open = '{"session_id": "s", "prompt": "/ponytail lite';
  for (const [lead, unit, close] of [
    ["", " ", '"}'],
    [" ", "\\u00e9", '"}'],
    ['", "a": [', "0,", "0]}"],
  ]) {
    const home = new Home(t);
    assertRules(hook(home, "prompt", fill(open + lead, unit, close, 32 << 20)), "lite");
  }
  const home = new Home(t);
  assert.equal(hook(home, "prompt", fill(open, " ", '"}', (32 << 20) + 1)).text, "");
  assert.match(home.read(ERROR), /larger than 32 MiB/);
});

test("a string ends at the right quote, wherever its escapes fall", (t) => {
  const texts = Array.from(
    { length: 2000 },
    (_, at) => `${"a".repeat(at % 37)}${"\\".repeat(at % 5)}${'"'.repeat(at % 3)}${"\\".repeat((at % 7) % 3)}`,
  );
  const { stdout } = new Home(t).ponytail(["gate"], {
    input: JSON.stringify({ events: [{ type: "tool/call" }], contexts: texts }),
  });
  assert.deepEqual(JSON.parse(stdout).contexts, texts);
});

test("a payload of 30 MB of tiny keys is read", (t) => {
  const payload = `{"session_id": "s", ${'"k":0,'.repeat(5_000_000)} "prompt": "/ponytail lite"}`;
  assertRules(hook(new Home(t), "prompt", payload), "lite");
});

test("JSON may be nested 128 deep, and no deeper", (t) => {
  const nested = (depth) =>
    `{"session_id": "s", "prompt": "/ponytail lite", "defaultMode": "lite", "a": ${"[".repeat(depth - 1)}${"]".repeat(depth - 1)}}`;
  assertRules(hook(new Home(t), "prompt", nested(128)), "lite");
  for (const [depth, level] of [
    [128, "lite"],
    [129, "full"],
    [100_000, "full"],
  ]) {
    const home = new Home(t);
    home.write(CONFIG, nested(depth));
    const answer = hook(home, "session-start", {});
    assertRules(answer, level);
    assert.equal(/config\.json: .*(nested|nesting)/.test(answer.shown), depth > 128, answer.shown);
    if (depth === 128) continue;
    assert.equal(hook(home, "prompt", nested(depth)).text, "");
    assert.match(home.read(ERROR), /nested more than 128 deep/);
  }
});

test("config and rules files may be 256 KiB, and a huge one is not read", (t) => {
  const home = new Home(t);
  home.write(CONFIG, '{"defaultMode": "lite"}'.padEnd(256 << 10));
  assertRules(hook(home, "session-start", {}), "lite");
  for (const path of [CONFIG, ".config/ponytail/rules.md"]) fs.truncateSync(home.write(path, ""), 8 * 2 ** 30);
  const answer = hook(home, "session-start", { session_id: "next" });
  assertRules(answer, "full");
  assert.match(answer.shown, /config\.json: it is larger than 256 KiB[\s\S]*rules\.md: it is larger than 256 KiB/);
});

test("a custom part that would pass 10,000 bytes is left out, and the user is told", (t) => {
  const home = new Home(t);
  home.write(".config/ponytail/rules.md", "é".repeat(4000));
  home.write("project/.ponytail/rules.md", "ü".repeat(1000));
  const { text, shown } = hook(home, "session-start", {});
  assert.ok(text.includes("é") && !text.includes("ü") && Buffer.byteLength(text) <= 10_000);
  assert.match(shown, /\.ponytail\/rules\.md was left out/);
});

test("a pipe, a folder or a link out of the project is not read", (t) => {
  const home = new Home(t);
  fs.mkdirSync(home.at(".config/ponytail/rules.md"), { recursive: true });
  home.runSync("mkfifo", [home.at(CONFIG)]);
  fs.mkdirSync(home.at("project/.ponytail"));
  fs.symlinkSync(home.write("private", "PRIVATE"), home.at("project/.ponytail/rules.md"));
  const { text, shown } = hook(home, "session-start", {});
  assert.ok(!text.includes("PRIVATE"));
  assert.match(
    shown,
    /config\.json: it is not a regular file[\s\S]*rules\.md: it is not a regular[\s\S]*a link that leaves/,
  );
});

test("saving the default keeps a link, the permissions and the comments", (t) => {
  const home = new Home(t);
  const target = home.write("dotfiles/ponytail.json", '{"marker": "x" // mine\n}', 0o600);
  fs.mkdirSync(home.at(".config/ponytail"), { recursive: true });
  fs.symlinkSync("../../dotfiles/ponytail.json", home.at(CONFIG));
  assert.match(hook(home, "prompt", { prompt: "/ponytail default lite" }).shown, /^PONYTAIL DEFAULT SET/);
  assert.equal(home.read("dotfiles/ponytail.json"), '{"defaultMode": "lite","marker": "x" // mine\n}');
  assert.deepEqual([fs.lstatSync(home.at(CONFIG)).isSymbolicLink(), fs.statSync(target).mode & 0o777], [true, 0o600]);
});

test("a hook exits 0 in silence with wrong arguments, closed streams or no home", (t) => {
  const home = new Home(t);
  const start = "hook claude session-start";
  for (const rest of [
    "hook",
    "hook claude",
    "hook ../x y --z",
    "hook $(printf '\\377') prompt",
    `${start} >&-`,
    `${start} <&- >/dev/full`,
  ]) {
    const { status, stdout, stderr } = home.runSync("sh", ["-c", `prlimit "$@" ${rest}`, "sh", ...CAPPED], {
      input: "{}",
    });
    assert.deepEqual({ rest, status, stdout, stderr }, { rest, status: 0, stdout: "", stderr: "" });
  }
  delete home.env.HOME;
  const answer = hook(home, "session-start", {});
  assertRules(answer, "full");
  assert.match(answer.shown, /is HOME set/);
});

test("the runner is under 6 MB", () => assert.ok(fs.statSync(RUNNER).size < 6_000_000));

test("the runner loads no library, and can be placed at a random address", (t) => {
  const { stdout } = new Home(t).runSync("readelf", ["--program-headers", RUNNER]);
  assert.match(stdout, /file type is DYN/);
  assert.doesNotMatch(stdout, /INTERP/);
});
