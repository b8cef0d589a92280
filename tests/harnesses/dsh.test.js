import assert from "node:assert/strict";
import { test } from "node:test";
import { dsh, EVERYTHING, off } from "../rig/dsh.js";
import { assertRules } from "../rig/model.js";
import { gateScenario, rulesScenario } from "../rig/plugin-scenario.js";

test("DeepSeek Harness", async (t) => {
  const harness = await dsh(t);
  await harness.restart([
    { id: "agent-default-model", config: { provider: "deepseek-official", model: "deepseek-v4-pro" } },
  ]);
  await rulesScenario(t, harness);

  await t.test(
    "the default model is sent the whole system prompt again, and the new one has the new level",
    async () => {
      await harness.restart([]);
      await harness.say("flash", "hello");
      for (const level of ["ultra", "off"]) {
        await harness.command("flash", "ponytail", level);
        const { messages } = await harness.model.turn(() => harness.say("flash", "go on"));
        assertRules({ text: JSON.stringify(messages.findLast(({ role }) => role === "system")) }, level);
      }
    },
  );

  await t.test("removing the plugin leaves the sessions resumable", async () => {
    await harness.restart();
    await harness.plugin("remove", "ponytail-wasm");
    const request = await harness.model.turn(() => harness.say("session-0", "still there?"));
    assert.ok(request.text.includes("go on, please"));
    assertRules(request, "off");
  });
});

test("DeepSeek Harness with the gate", async (t) => {
  const harness = await dsh(t);
  const { model, open, counts, command } = harness;
  await harness.restart([{ id: "ponytail", config: { gate: {} } }]);
  await gateScenario(t, harness);

  await t.test("it holds a later plugin's injections too, says so, and then delivers each once", async () => {
    const session = open();
    assert.deepEqual(await counts(session), ["0000", "1111"]);
    assert.match(await command(session, "ponytail", "status"), /level: full\nContext gate: open, holding nothing/);
    const failing = open();
    await harness.say(failing, model.on("FAIL-ONCE", { error: "no" }));
    assert.match(
      await command(failing, "ponytail", "status"),
      /gate: shut, holding .*agent-instructions \(\d+ bytes\).*intruder \(\d+ bytes\)/,
    );
    await harness.restart([{ id: "ponytail", config: { gate: {} } }]);
    assert.match(await command(failing, "ponytail", "status"), /gate: shut, holding .*intruder/);
    assert.deepEqual(await counts(failing), ["0000", "1111"]);
  });

  await t.test("a failed compaction does not shut it", async () => {
    const session = open();
    await harness.say(session, "go on");
    await harness.say(session, "go on");
    model.otherwise = () => ({ error: "no summary" });
    assert.equal((await model.during(() => harness.compact(session))).length > 0, true);
    model.otherwise = () => ({});
    assert.match(await command(session, "ponytail", ""), /gate: open/);
    assert.deepEqual(await counts(session), ["1111", "1111"]);
  });

  await t.test("subagents are not gated by default", async () =>
    assert.equal(await harness.childCounts(open()), "1111"),
  );

  await t.test("the gate alone, in the original's row, gates subagents when asked", async () => {
    const config = { promoteOn: "either", includeSubagents: true, allowKinds: ["skill-invocation"] };
    await harness.restart([off("ponytail"), { insert: [{ id: "context-gate", name: "ponytail-wasm/gate", config }] }]);
    assert.deepEqual(await counts(open()), ["0000", "1111"]);
    assert.equal(await harness.childCounts(open()), "0000");
  });

  await t.test("enabled: false, here in config.json, changes nothing", async () => {
    await harness.restart([]);
    const first = async (config) => {
      harness.home.write(".config/ponytail/config.json", config);
      return model.turn(() => harness.say(open(), "hello"));
    };
    const [disabled, absent, enabled] = [
      await first({ gate: { enabled: false } }),
      await first({}),
      await first({ gate: {} }),
    ];
    assert.equal(disabled.text, absent.text);
    assert.deepEqual(
      [disabled, enabled].map((request) => EVERYTHING.map(request.count).join("")),
      ["1111", "0000"],
    );
  });

  await t.test("a bad config fails at mount", async () => {
    await harness.restart([{ id: "ponytail", config: { gate: { promote: "either" } } }]);
    assertRules(await model.turn(() => harness.say(open(), "hello")), "off");
    assert.match(harness.stderr(), /unknown config key "promote"/);
  });
});

test("DeepSeek Harness 0.1.5", async (t) => {
  const harness = await dsh(t, { tool: "dsh-old" });
  await harness.restart([{ id: "ponytail", config: { gate: {} } }]);
  assert.deepEqual(await harness.counts(harness.open()), ["0000", "1111"]);
  for (const request of harness.model.requests) assertRules(request, "full");
});
