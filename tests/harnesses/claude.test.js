import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { test } from "node:test";
import { claude } from "../rig/hook-harnesses.js";
import { hookScenario } from "../rig/hook-scenario.js";
import { addPlugin } from "../rig/lived-in.js";
import { assertRules } from "../rig/model.js";
import { Terminal } from "../rig/terminal.js";
import { RUNNER } from "../rig/tools.js";

test("Claude Code", async (t) => hookScenario(t, await claude(t)));

test("Claude Code's terminal shows the confirmation and the badge", async (t) => {
  const { home, model, settings } = await claude(t);
  home.write(settings, { statusLine: { type: "command", command: `${RUNNER} statusline` } });
  await home.run(RUNNER, ["install", "claude"]);
  const terminal = await Terminal.open(home, ["claude"], /\[PONYTAIL\]/);
  await terminal.type("/ponytail ultra");
  await terminal.shows(/PONYTAIL MODE CHANGED — level: ultra/);
  assert.deepEqual(
    model.requests.filter(({ tools }) => tools.length > 0),
    [],
  );
  assertRules(await terminal.ask(model, "hello"), "ultra");
  await terminal.shows(/\[PONYTAIL:ULTRA\]/);
});

test("a fork that Claude Code names no parent of keeps the level, and a command counts behind an editor's block", async (t) => {
  const { home, model, run, say } = await claude(t);
  await home.run(RUNNER, ["install", "claude"]);
  const [session, id] = [{}, crypto.randomUUID()];
  await say(session, "hello");
  const content = ["<ide_opened_file>a.py</ide_opened_file>", "/ponytail ultra now"].map((text) => ({
    type: "text",
    text,
  }));
  const input = JSON.stringify({ type: "user", message: { role: "user", content } });
  const streams = ["--verbose", "--input-format=stream-json", "--output-format=stream-json"];
  assertRules(
    await model.turn(() => home.run("claude", ["--resume", session.id, "-p", ...streams], { input })),
    "ultra",
  );
  assertRules(
    await model.turn(() => run("--resume", session.id, "--fork-session", "--session-id", id, "-p", "next")),
    "ultra",
  );
  await say({ id }, "/compact");
  assertRules(await model.turn(() => say({ id }, "go on")), "ultra");
});

test("with the original in Claude Code, install stops, and --replace removes it", async (t) => {
  const harness = await claude(t);
  const { home, model, run, say } = harness;
  await addPlugin(harness, "ponytail");
  const { status, stderr } = home.ponytail(["install", "claude"]);
  assert.deepEqual([status, existsSync(home.env.XDG_DATA_HOME)], [1, false]);
  assert.match(stderr, /ponytail@ponytail is installed.*--replace/);
  await home.run(RUNNER, ["install", "claude", "--replace"]);
  assertRules(await model.turn(() => say({}, "hello")), "full");
  await run("plugin", "install", "ponytail@ponytail");
  assert.match(home.ponytail(["doctor"]).stdout, /^claude +PROBLEM: ponytail@ponytail is installed too/);
});

test("Claude Code with two profiles, a disabled plugin, a deleted data folder and our status line", async (t) => {
  const { home, model, run, say, settings } = await claude(t);
  const work = { env: { CLAUDE_CONFIG_DIR: home.at("work") } };
  for (const options of [{}, work]) await home.run(RUNNER, ["install", "claude"], options);
  await home.run(RUNNER, ["uninstall", "claude"], work);
  assertRules(await model.turn(() => say({}, "hello")), "full");

  await run("plugin", "disable", "ponytail@ponytail-wasm");
  assert.match(home.ponytail(["doctor"]).stdout, /^claude +PROBLEM: .*not as enabled/);
  await home.run(RUNNER, ["install", "claude"]);
  assertRules(await model.turn(() => say({}, "hello")), "full");

  const command = `'${home.env.XDG_DATA_HOME}/ponytail/plugins/claude/bin/ponytail' statusline`;
  home.write(settings, { ...JSON.parse(home.read(settings)), statusLine: { type: "command", command } });
  rmSync(home.env.XDG_DATA_HOME, { recursive: true });
  assert.equal(home.ponytail(["doctor"]).status, 1);
  await home.run(RUNNER, ["uninstall", "claude"]);
  assert.doesNotMatch(home.read(settings), /ponytail-wasm|statusLine/);
  assert.equal(home.read(".claude/.ponytail-active"), null);
});

test("doctor --live counts the copies in Claude Code's request, and sends the user's endpoint nothing", async (t) => {
  const { home, model, settings } = await claude(t);
  await home.run(RUNNER, ["install", "claude"]);
  const copies = async () =>
    JSON.parse((await home.start(RUNNER, ["doctor", "--live", "--json"]).ended).stdout).harnesses[0].live.copies;
  home.write(settings, { ...JSON.parse(home.read(settings)), env: { ANTHROPIC_BASE_URL: model.url } });
  assert.equal(await copies(), 1);
  home.ponytail(["init", "agents"]);
  const { stdout } = await home.start(RUNNER, ["doctor", "--live"]).ended;
  assert.match(stdout, /held 2 copies of the rules\n +Fix: One is a block that ponytail exported/);
  rmSync(home.at("project/AGENTS.md"));
  home.write(settings, { ...JSON.parse(home.read(settings)), disableAllHooks: true });
  assert.deepEqual([await copies(), model.requests], [0, []]);
});
