import { test } from "node:test";
import { copilot } from "../rig/hook-harnesses.js";
import { hookScenario } from "../rig/hook-scenario.js";
import { assertRules } from "../rig/model.js";
import { RUNNER } from "../rig/tools.js";

test("Copilot CLI", async (t) => hookScenario(t, await copilot(t)));

test("Copilot CLI's terminal switches on the expanded skill, and gets the rules back after compaction", async (t) => {
  const { home, model, terminal: open } = await copilot(t);
  await home.run(RUNNER, ["install", "copilot"]);
  const terminal = await open();
  assertRules(await terminal.ask(model, "hello"), "full");
  await terminal.type("/ponytail ultra");
  await terminal.shows(/PONYTAIL MODE CHANGED — level: ultra/);
  assertRules(await terminal.ask(model, "and then"), "ultra");
  await terminal.type("/compact");
  await terminal.shows(/Compacted|ompaction complete/);
  assertRules(await terminal.ask(model, "go on"), "ultra");
});
