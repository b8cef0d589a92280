import assert from "node:assert/strict";
import { test } from "node:test";
import { assertRules } from "../rig/model.js";
import { installFromPackage } from "../rig/npm-registry.js";
import { pi } from "../rig/pi.js";
import { gateScenario, rulesScenario, teamScenario } from "../rig/plugin-scenario.js";

test("pi, installed by name", async (t) =>
  rulesScenario(t, await pi(t, (home) => home.run("pi", ["install", "npm:ponytail-wasm"]))));

test("pi, installed by ponytail, with the gate", async (t) =>
  gateScenario(t, await pi(t, installFromPackage, { config: { gate: {} } })));

test("pi shows the level, and keeps one copy on a model that takes later system messages", async (t) => {
  const { model, open, say, shown } = await pi(t, installFromPackage, {
    compat: { supportsMidConvoSystemMessages: true },
  });
  const session = open();
  await say(session, "hello");
  assertRules(await model.turn(() => say(session, "/ponytail ultra and go on", true)), "ultra");
  assert.deepEqual(shown(session, "notify"), [
    "Ponytail is on, at level full.",
    "PONYTAIL MODE CHANGED — level: ultra",
  ]);
  assert.equal(shown(session, "setStatus").at(-1), "[PONYTAIL:ULTRA]");
  await say(session, "/ponytail off");
  assertRules(await model.turn(() => say(session, "go on")), "off");
});

test("pi honours hideStatus and quietStartup", async (t) => {
  const { model, open, say, shown } = await pi(t, installFromPackage, {
    config: { hideStatus: true, quietStartup: true },
  });
  const session = open();
  assertRules(await model.turn(() => say(session, "hello")), "full");
  assert.deepEqual([...shown(session, "notify"), ...shown(session, "setStatus").filter(Boolean)], []);
});

test("pi, with a team's files", async (t) => teamScenario(t, await pi(t, installFromPackage)));

for (const order of ["before", "after"]) {
  test(`pi keeps the rules when an extension that loads ${order} ours replaces the system prompt`, async (t) => {
    const { model, open, say } = await pi(t, async (home) => {
      const source = 'export default (pi) => pi.on("before_agent_start", () => ({ systemPrompt: "THEIR-PROMPT" }));';
      const steps = [
        () => home.run("pi", ["install", home.write("other.js", source)]),
        () => installFromPackage(home, "pi"),
      ];
      for (const step of order === "before" ? steps : steps.reverse()) await step();
    });
    const request = await model.turn(() => say(open(), "hello"));
    assertRules(request, "full");
    assert.equal(request.count("THEIR-PROMPT"), 1);
  });
}
