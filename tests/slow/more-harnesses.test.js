import assert from "node:assert/strict";
import { test } from "node:test";
import { hookScenario } from "../rig/hook-scenario.js";
import { assertRules, CHILD } from "../rig/model.js";
import { cline, codebuddy, droid, kimi, omp, qwen } from "../rig/more-harnesses.js";
import { installFromPackage } from "../rig/npm-registry.js";
import { kilo } from "../rig/opencode.js";
import { gateScenario, rulesScenario } from "../rig/plugin-scenario.js";
import { RUNNER } from "../rig/tools.js";

for (const open of [qwen, codebuddy, kimi, droid])
  test(`the life of ${open.name}`, async (t) => hookScenario(t, await open(t)));

test("the life of omp", async (t) => rulesScenario(t, await omp(t, installFromPackage)));

test("the life of kilo", async (t) => {
  const harness = await kilo(t, installFromPackage);
  await rulesScenario(t, harness);
  harness.home.write(".config/ponytail/config.json", { gate: {} });
  await harness.restart();
  await gateScenario(t, harness);
});

test("droid exec gets the default level, and a fork its parent's", async (t) => {
  const { home, model, run, say, fork } = await droid(t);
  await home.run(RUNNER, ["install", "droid"]);
  await home.run(RUNNER, ["default", "lite"]);
  assertRules(await model.turn(() => run("exec", "-m", "custom:m", "hello")), "lite");
  const forked = await fork(await say({}, "/ponytail ultra"));
  assertRules(await model.turn(() => say(forked, "go on")), "ultra");
});

test("the life of cline, in its terminal", async (t) => {
  const { home, model, terminal } = await cline(t);
  await installFromPackage(home, "cline");
  let screen = await terminal();
  assertRules(await screen.ask(model, "hello"), "full");
  assertRules(await screen.ask(model, "/ponytail ultra and continue"), "ultra");
  await screen.type("/compact");
  await screen.shows(/Context compacted/);
  assertRules(await screen.ask(model, "compacted"), "ultra");
  screen.tmux("kill-server");
  const [{ sessionId }] = JSON.parse((await home.run("cline", ["history", "--json"])).stdout);
  screen = await terminal("--id", sessionId);
  assertRules(await screen.ask(model, "resumed"), "ultra");
  assertRules(await screen.ask(model, "stop ponytail"), "off");
});

test("the life of cline, in one run", async (t) => {
  const { home, model, ask, spawn } = await cline(t);
  await installFromPackage(home, "cline");
  const requests = await model.during(() => ask(`/ponytail ultra ${model.on("SPAWN-ONE", spawn)}`));
  assert.ok(requests.some(({ text }) => text.includes(CHILD) && !text.includes("SPAWN-ONE")));
  for (const request of requests) assertRules(request, "ultra");
  assertRules(await model.turn(() => ask("say hello")), "full");
});
