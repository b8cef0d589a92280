import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import { Lines } from "../rig/lines.js";
import { assertRules, CHILD } from "../rig/model.js";
import { tarball, useRegistry } from "../rig/npm-registry.js";
import { gateScenario, INJECTED, rulesScenario, world } from "../rig/plugin-scenario.js";
import { ROOT } from "../rig/tools.js";

const EVERYTHING = [...INJECTED, "THIRD-PARTY-CONTEXT", "ONE-TIME-MESSAGE"];
const off = (id) => ({ id, disabled: true });
const row = (id) => ({ id, name: join(ROOT, `tests/rig/dsh-${id}.js`) });

async function dsh(t, tool = "dsh") {
  const { home, model } = await world(t, [tool, "pnpm", "node"], { DSH_TELEMETRY_DISABLED: "1", DEEPSEEK_API_KEY: "dummy" });
  Object.assign(home.env, { DEEPSEEK_BASE_URL: model.url, DSH_HOME: home.at("dsh") });
  await useRegistry(t, home);
  const plugin = (...args) => home.run("dsh", ["plugin", "--profile", "headless", ...args]);
  await plugin("add", tarball());

  const saved = new Set();
  let driver;
  async function step(id, fields) {
    if (!driver) {
      const quiet = ["session-title-llm", "session-log-deepseek", "plugin-package-inventory-deepseek", "headless-runner", "headless-startup"].map(off);
      const patch = [...quiet, { id: "compaction-basic", config: { retainTokens: 1 } }, ...harness.patch, { insert: [row("intruder"), row("driver")] }];
      driver = new Lines(home, "dsh", ["--profile", "headless", "--patch", home.write("patch.yml", patch)]);
    }
    const { error, text } = await driver.send({ id, resume: saved.has(id), ...fields })(() => true);
    assert.equal(error, undefined);
    saved.add(id);
    return text;
  }
  let count = 0;
  const harness = {
    home,
    model,
    plugin,
    patch: [],
    open: () => `session-${count++}`,
    // A summary must be shorter than what it replaces.
    say: (id, say) => step(id, { say: say === "go on" ? say + ", please".repeat(500) : say }),
    command: (id, name, args) => step(id, { command: `/${name} ${args}`.trim() }),
    review: (id) => step(id, { say: "/ponytail-review a.txt" }),
    compact: (id) => step(id, { command: "/compact" }),
    fork: (fork) => step("fork", { fork }).then(() => "fork"),
    stderr: () => driver.child.printed.stderr,
    async restart(patch = harness.patch) {
      await driver?.stop();
      [driver, harness.patch] = [undefined, patch];
    },
    /** How often each injection is in each request that a tool-using turn causes. */
    async counts(id) {
      const requests = await model.during(() => harness.say(id, model.on(`READ-${model.requests.length}`, harness.read)));
      return requests.map((request) => EVERYTHING.map(request.count).join(""));
    },
    async childCounts(id) {
      const requests = await model.during(() => harness.say(id, model.on("SPAWN-ONE", harness.spawn)));
      return EVERYTHING.map(requests.find(({ headers }) => headers["x-deepseek-harness-session-id"] !== id).count).join("");
    },
    read: { call: ["read", { file_path: home.at("project/a.txt") }] },
    spawn: { call: ["subagent", { description: "child", prompt: CHILD }] },
  };
  return harness;
}

test("DeepSeek Harness", async (t) => {
  const harness = await dsh(t);
  await rulesScenario(t, { ...harness, appendsSystemPrompt: true });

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
    assert.match(await command(failing, "ponytail", "status"), /gate: shut, holding .*agent-instructions \(\d+ bytes\).*intruder \(\d+ bytes\)/);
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

  await t.test("subagents are not gated by default", async () => assert.equal(await harness.childCounts(open()), "1111"));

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
    const [disabled, absent, enabled] = [await first({ gate: { enabled: false } }), await first({}), await first({ gate: {} })];
    assert.equal(disabled.text, absent.text);
    assert.deepEqual([disabled, enabled].map((request) => EVERYTHING.map(request.count).join("")), ["1111", "0000"]);
  });

  await t.test("a bad config fails at mount", async () => {
    await harness.restart([{ id: "ponytail", config: { gate: { promote: "either" } } }]);
    assertRules(await model.turn(() => harness.say(open(), "hello")), "off");
    assert.match(harness.stderr(), /unknown config key "promote"/);
  });
});

test("DeepSeek Harness 0.1.5", async (t) => {
  const harness = await dsh(t, "dsh-old");
  await harness.restart([{ id: "ponytail", config: { gate: {} } }]);
  assert.deepEqual(await harness.counts(harness.open()), ["0000", "1111"]);
  for (const request of harness.model.requests) assertRules(request, "full");
});
