import assert from "node:assert/strict";
import { test } from "node:test";
import { hookScenario } from "../rig/hook-scenario.js";
import { assertRules, CHILD } from "../rig/model.js";
import { cline, codebuddy, droid, kimi, omp, qwen } from "../rig/more-harnesses.js";
import { installFromPackage } from "../rig/npm-registry.js";
import { kilo } from "../rig/opencode.js";
import { rulesScenario } from "../rig/plugin-scenario.js";
import { RUNNER } from "../rig/tools.js";

for (const open of [qwen, codebuddy, kimi])
  test(`the life of ${open.name}`, async (t) => hookScenario(t, await open(t)));
for (const open of [kilo, omp])
  test(`the life of ${open.name}`, async (t) => rulesScenario(t, await open(t, installFromPackage)));

// Headless, it fires no prompt event and cannot resume.
test("the life of droid, at the default level", async (t) => {
  const { home, model, say } = await droid(t);
  await home.run(RUNNER, ["install", "droid"]);
  await home.run(RUNNER, ["default", "lite"]);
  assertRules(await model.turn(() => say({}, "hello")), "lite");
});

// Headless, it cannot resume.
test("the life of cline, in one run", async (t) => {
  const { home, model, ask, spawn } = await cline(t);
  await installFromPackage(home, "cline");
  const requests = await model.during(() => ask(`/ponytail ultra ${model.on("SPAWN-ONE", spawn)}`));
  assert.ok(requests.some(({ text }) => text.includes(CHILD) && !text.includes("SPAWN-ONE")));
  for (const request of requests) assertRules(request, "ultra");
  assertRules(await model.turn(() => ask("say hello")), "full");
});
