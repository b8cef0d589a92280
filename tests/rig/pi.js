// The real pi, behind the verbs of plugin-scenario.js.
import assert from "node:assert/strict";
import { Lines } from "./lines.js";
import { useRegistry } from "./npm-registry.js";
import { world } from "./plugin-scenario.js";

export async function pi(t, install, { compat, config = {} } = {}) {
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
  await install?.(home, "pi");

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
    name: "pi",
    settings: ".pi/agent/settings.json",
    ask: (text) => home.run("pi", ["--offline", "-p", text]),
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
