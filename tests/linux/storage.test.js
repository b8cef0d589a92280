// Files under parallel writers, kills, full disks and old age.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { Home } from "../rig/home.js";
import { bin, ROOT, RUNNER } from "../rig/tools.js";

const CONFIG = ".config/ponytail/config.json";
const STATE = ".local/state/ponytail";
const LEVELS = ["lite", "full", "ultra", "off"];

const prompt = (session_id, prompt) => JSON.stringify({ session_id, prompt });
const levelOf = (home, id) => home.hook("codex", "prompt", prompt(id, "/ponytail")).systemMessage.split(": ")[1];
const together = (home, work) =>
  Promise.all(
    Array.from({ length: 64 }, (_, at) => home.run(RUNNER, ["hook", "codex", "prompt"], { input: work(at) })),
  );

test("64 hooks at once on different sessions each keep their level", async (t) => {
  const home = new Home(t);
  await together(home, (at) => prompt(`s${at}`, `/ponytail ${LEVELS[at % 4]}`));
  for (let at = 0; at < 64; at++) assert.equal(levelOf(home, `s${at}`), LEVELS[at % 4]);
});

test("64 hooks at once on one session send one copy of the rules", async (t) => {
  const answers = await together(new Home(t), () => prompt("s", "hello"));
  assert.equal(answers.filter(({ stdout }) => stdout !== "").length, 1);
});

test("64 hooks at once that switch and save tear no file and lose no key", async (t) => {
  const home = new Home(t);
  home.write(CONFIG, '// mine\n{"marker": "x", "defaultMode": "full"}');
  const answers = await together(home, (at) =>
    prompt("s", `/ponytail ${at % 2 ? "default" : ""} ${at % 3 ? "lite" : "ultra"}`),
  );
  for (const { stdout } of answers)
    assert.match(JSON.parse(stdout).systemMessage, /^PONYTAIL (MODE CHANGED|DEFAULT SET)/);
  assert.match(home.read(CONFIG), /^\/\/ mine\n\{"marker": "x", "defaultMode": "(lite|ultra)"\}$/);
  assert.match(levelOf(home, "s"), /^(lite|ultra)$/);
  assert.deepEqual(fs.readdirSync(home.at(STATE)).sort(), ["codex.s.session", "lock", "pruned"]);
});

/** Has the kernel kill the hook, or fail the call, at each step of a write. */
for (const fault of [
  "write:signal=KILL",
  "fsync:signal=KILL",
  "/^rename:signal=KILL",
  "/^rename:error=ENOSPC",
  "fsync:error=EIO",
]) {
  test(`${fault} leaves the old config, and confirms nothing`, (t) => {
    const home = new Home(t);
    home.write(CONFIG, '{"defaultMode": "lite"}');
    const args = ["-o/dev/null", `--inject=${fault}`, RUNNER, "hook", "codex", "prompt"];
    const { stdout, signal } = home.runSync(bin("strace"), args, { input: prompt("s", "/ponytail default ultra") });
    if (fault.includes("KILL")) assert.deepEqual({ stdout, signal }, { stdout: "", signal: "SIGKILL" });
    else assert.match(JSON.parse(stdout).systemMessage, /^PONYTAIL ERROR — the default was not saved: .*config\.json/);
    assert.equal(home.read(CONFIG), '{"defaultMode": "lite"}');
    assert.match(home.ponytail(["default", "ultra"]).stdout, /^PONYTAIL DEFAULT SET/);
  });
}

/** `run` gives a hook that can read the home but not write in it. */
function assertNoFalseConfirmation(home, run, cause) {
  const before = [home.read(CONFIG), home.read(`${STATE}/codex.s.session`)];
  for (const command of ["/ponytail ultra", "/ponytail default ultra"]) {
    const { status, stdout } = run(["hook", "codex", "prompt"], prompt("s", command));
    assert.equal(status, 0);
    assert.match(JSON.parse(stdout).systemMessage, new RegExp(`^PONYTAIL ERROR.*${cause}`));
  }
  assert.match(run(["hook", "codex", "session-start"], '{"session_id": "new"}').stdout, /lazy senior engineer/);
  assert.equal(run(["hook", "codex", "prompt"], prompt("new", "hello")).stdout, "");
  const { status, stderr } = run(["default", "ultra"]);
  assert.equal(status, 1);
  assert.match(stderr, new RegExp(`config\\.json: ${cause}`));
  assert.deepEqual([home.read(CONFIG), home.read(`${STATE}/codex.s.session`)], before);
}

function usedHome(t) {
  const home = new Home(t);
  home.write(CONFIG, '{"defaultMode": "lite"}');
  home.hook("codex", "session-start", { session_id: "s" });
  return home;
}

test("a full disk damages nothing and confirms nothing", (t) => {
  const home = usedHome(t);
  // A size limit of 0 fails each write to a file, as a full disk does, and needs no mount.
  const run = (args, input) =>
    home.runSync("sh", ["-c", 'trap "" XFSZ; ulimit -f 0; exec "$@"', "sh", RUNNER, ...args], { input });
  assertNoFalseConfirmation(home, run, "File too large");
  assert.deepEqual(fs.readdirSync(home.at(".config/ponytail")), ["config.json"]);
});

test("a read-only home, as a user who is not root, damages nothing and confirms nothing", (t) => {
  const home = usedHome(t);
  fs.copyFileSync(RUNNER, home.at("ponytail"));
  home.runSync("chmod", ["-R", "a+rX,a-w", home.top]);
  home.beforeRemoval.push(() => home.runSync("chmod", ["-R", "u+w", home.top]));
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  assertNoFalseConfirmation(
    home,
    (args, input) => home.runSync(home.at("ponytail"), args, { input, ...user }),
    "Permission denied",
  );
});

test("an ordinary prompt looks at one file and writes none", (t) => {
  const home = usedHome(t);
  const { stderr } = home.runSync(
    bin("strace"),
    ["-qq", "--trace=%file,write,getdents64", RUNNER, "hook", "codex", "prompt"],
    { input: prompt("s", "hello") },
  );
  const calls = stderr.split("\n").filter((line) => line.includes(home.path) || /^(write|getdents)/.test(line));
  assert.deepEqual(
    calls.map((line) => line.match(/^(\w+)\(.*\/(.*?)"/)?.slice(1) ?? line),
    [
      ["stat", "codex.s.session"],
      ["open", "codex.s.session"],
    ],
  );
});

test("a new session writes one file and does not list the others", (t) => {
  const home = usedHome(t);
  const { stderr } = home.runSync(
    bin("strace"),
    ["-qq", "--trace=/^rename,getdents64", RUNNER, "hook", "codex", "session-start"],
    { input: '{"session_id": "new"}' },
  );
  assert.match(stderr, /^rename.*codex\.new\.session.*\n$/);
});

test("sessions are pruned after 90 idle days, and one in use is not idle", (t) => {
  const home = usedHome(t);
  for (const id of ["old", "young"]) home.hook("codex", "session-start", { session_id: id });
  home.write(`${STATE}/notes`, "");
  for (const [name, days] of Object.entries({
    "codex.old.session": 90,
    "codex.young.session": 89,
    "codex.s.session": 95,
    notes: 95,
    pruned: 7,
  }))
    home.age(`${STATE}/${name}`, days);
  home.hook("codex", "prompt", prompt("s", "hello"));
  home.hook("codex", "session-start", { session_id: "new" });
  assert.deepEqual(fs.readdirSync(home.at(STATE)).sort(), [
    "codex.new.session",
    "codex.s.session",
    "codex.young.session",
    "lock",
    "notes",
    "pruned",
  ]);
});

test("state files of format 1 open whole", (t) => {
  const home = new Home(t);
  fs.cpSync(join(ROOT, "tests/frozen/state-1"), home.at(STATE), { recursive: true });
  assert.deepEqual(
    ["ultra", "off", "reviewing", "Odd/ID"].map((id) => levelOf(home, id)),
    ["ultra", "off", "review", "lite"],
  );
  assert.equal(
    home.hook("codex", "session-start", { session_id: "ultra", source: "resume" }),
    null,
    "it knows that the rules were delivered",
  );
  home.hook("codex", "prompt", prompt("reviewing", "thanks"));
  assert.equal(levelOf(home, "reviewing"), "lite");
});

test("a command whose output cannot be written fails", (t) => {
  for (const command of ["rules", "doctor", "debt", "completions bash"]) {
    const { status, stderr } = new Home(t).runSync("sh", ["-c", `"$0" ${command} >/dev/full`, RUNNER]);
    assert.ok(status === 1 && stderr.includes("standard output"), command);
  }
});

test("a clock that was years ahead stops neither pruning nor a session's file from being kept fresh", (t) => {
  const home = usedHome(t);
  home.hook("codex", "session-start", { session_id: "old" });
  for (const [name, days] of Object.entries({ "codex.old.session": 90, "codex.s.session": -900, pruned: -900 }))
    home.age(`${STATE}/${name}`, days);
  home.hook("codex", "prompt", prompt("s", "hello"));
  home.hook("codex", "session-start", { session_id: "new" });
  assert.equal(home.read(`${STATE}/codex.old.session`), null);
  assert.ok(fs.statSync(home.at(`${STATE}/codex.s.session`)).mtimeMs <= Date.now() + 1000);
});
