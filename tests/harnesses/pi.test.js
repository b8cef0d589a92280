import assert from "node:assert/strict";
import { test } from "node:test";
import { Lines } from "../rig/lines.js";
import { assertRules } from "../rig/model.js";
import { unpack, useRegistry } from "../rig/npm-registry.js";
import { gateScenario, rulesScenario, world } from "../rig/plugin-scenario.js";

async function pi(t, source, { compat, config = {} } = {}) {
  const { home, model } = await world(t, ["pi", "node"], { PI_SKIP_VERSION_CHECK: "1" });
  await useRegistry(t, home);
  const mock = {
    baseUrl: `${model.url}/v1`,
    api: "openai-completions",
    apiKey: "dummy",
    models: [{ id: "mock", contextWindow: 128_000, compat }],
  };
  home.write(".pi/agent/models.json", { providers: { mock } });
  home.write(".pi/agent/settings.json", {
    defaultProvider: "mock",
    defaultModel: "mock",
    cacheWarming: "off",
    enableAnalytics: false,
    compaction: { keepRecentTokens: 1 },
  });
  home.write(".pi/agent/skills/local/SKILL.md", home.read("project/.agents/skills/local/SKILL.md"));
  home.write(".config/ponytail/config.json", config);
  await home.run("pi", ["install", source(home)]);

  const processes = new Map();
  async function call(session, type, fields, startsTurn) {
    const start = () => new Lines(home, "pi", ["--mode", "rpc", "--offline", "--session", session]);
    const waitFor = processes
      .set(session, processes.get(session) ?? start())
      .get(session)
      .send({ type, ...fields });
    const { data, error } = await waitFor((line) => line.type === "response");
    assert.equal(error, undefined);
    if (startsTurn || data?.disposition === "started") await waitFor((line) => line.type === "agent_settled");
  }
  const say = (session, message, startsTurn) => call(session, "prompt", { message }, startsTurn);
  let count = 0;
  return {
    home,
    model,
    say,
    open: () => home.at(`session-${count++}.jsonl`),
    command: (session, name, args) => say(session, `/${name} ${args}`),
    review: (session) => say(session, "/ponytail-review a.txt", true),
    compact: (session) => call(session, "compact"),
    async fork(session) {
      await call(session, "clone");
      processes.set("fork", processes.get(session)).delete(session);
      return "fork";
    },
    async restart() {
      await Promise.all([...processes.values()].map((process) => process.stop()));
      processes.clear();
    },
    shown: (session, method) =>
      processes
        .get(session)
        .received.filter((line) => line.method === method)
        .map((line) => line.message ?? line.statusText),
    read: { call: ["read", { path: "a.txt" }] },
  };
}

test("pi, installed by name", async (t) => rulesScenario(t, await pi(t, () => "npm:ponytail-wasm")));

test("pi, installed from a folder, with the gate", async (t) =>
  gateScenario(t, await pi(t, unpack, { config: { gate: {} } })));

test("pi shows the level, and keeps one copy on a model that takes later system messages", async (t) => {
  const { model, open, say, shown } = await pi(t, unpack, { compat: { supportsMidConvoSystemMessages: true } });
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
  const { model, open, say, shown } = await pi(t, unpack, { config: { hideStatus: true, quietStartup: true } });
  const session = open();
  assertRules(await model.turn(() => say(session, "hello")), "full");
  assert.deepEqual([...shown(session, "notify"), ...shown(session, "setStatus").filter(Boolean)], []);
});
