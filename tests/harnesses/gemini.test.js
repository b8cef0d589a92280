import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { gemini } from "../rig/hook-harnesses.js";
import { hookScenario } from "../rig/hook-scenario.js";
import { assertRules } from "../rig/model.js";
import { RUNNER } from "../rig/tools.js";

test("Gemini CLI", async (t) => hookScenario(t, await gemini(t)));

test("installing into Gemini CLI trusts no folder, and enables an extension that was disabled", async (t) => {
  const { home, model, run, say } = await gemini(t);
  const trusted = home.read(".gemini/trustedFolders.json");
  await home.run(RUNNER, ["install", "gemini"], { cwd: home.top });
  await run("extensions", "disable", "ponytail-wasm");
  await home.run(RUNNER, ["install", "gemini"], { cwd: home.top });
  assert.equal(home.read(".gemini/trustedFolders.json"), trusted);
  assertRules(await model.turn(() => say({}, "hello")), "full");
});

test("Gemini CLI's terminal switches, and gets the rules back after both kinds of compression", async (t) => {
  const { home, model, terminal: open } = await gemini(t);
  await home.run(RUNNER, ["install", "gemini"]);
  const terminal = await open();
  // Compression keeps the newest part of the history, so the rules must be followed by enough to push them out.
  const fill = async (word) => {
    await terminal.ask(model, `${word} one`, { text: randomBytes(15_000).toString("hex") });
    await terminal.ask(model, `${word} two`, { tokens: word === "automatic" ? 990_000 : 50_000 });
  };
  assertRules(await terminal.ask(model, "hello"), "full");
  assertRules(await terminal.ask(model, "/ponytail ultra"), "ultra");

  await fill("manual");
  await terminal.type("/compress");
  await terminal.shows(/history compressed/);
  assertRules(await terminal.ask(model, "go on"), "ultra");

  await fill("automatic");
  assert.equal((await terminal.ask(model, "compress now")).count("go on"), 0);
  assertRules(await terminal.ask(model, "and again"), "ultra");
});
