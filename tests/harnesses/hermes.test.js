import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { until } from "../rig/home.js";
import { Lines } from "../rig/lines.js";
import { assertRules, CHILD } from "../rig/model.js";
import { REVIEW_SKILL, rulesScenario, world } from "../rig/plugin-scenario.js";
import { Terminal } from "../rig/terminal.js";
import { PACKAGES, VERSION } from "../rig/tools.js";

const LOG = ".hermes/logs/gateway.log";

async function hermes(t) {
  const env = {
    HERMES_DISABLE_LAZY_INSTALLS: "1",
    AWS_EC2_METADATA_DISABLED: "true",
    TERM: "xterm",
    PROMPT_TOOLKIT_NO_CPR: "1",
  };
  const { home, model } = await world(t, ["hermes", "node"], env);
  const toolsets = ["file", "skills", "delegation"];
  home.write(".hermes/config.yaml", {
    model: {
      provider: "custom",
      default: "mock",
      base_url: `${model.url}/v1`,
      api_key: "dummy",
      context_length: 128_000,
    },
    model_catalog: { enabled: false },
    curator: { enabled: false },
    agent: { environment_probe: false },
    security: { tirith_enabled: false, allow_lazy_installs: false },
    compression: { protect_last_n: 2 },
    platform_toolsets: { cli: toolsets, irc: toolsets },
  });
  // These three downloads have no switch, but a fresh copy stops them.
  home.write(".hermes/.update_check", { ts: Date.now() / 1000, behind: 0, rev: null, ver: "0.19.0" });
  home.write(".hermes/models_dev_cache.json", { none: { models: {} } });
  home.write(".hermes/cache/openrouter_model_metadata.json", { none: { context_length: 128_000 } });
  // Beside Hermes's environment rather than in it, as all tests share that.
  home.env.PYTHONPATH = home.at("site");
  await home.run("pip", [
    "install",
    "--no-index",
    "--no-deps",
    "--target",
    home.at("site"),
    join(PACKAGES, `ponytail_wasm-${VERSION}-py3-none-any.whl`),
  ]);
  await home.run("hermes", ["plugins", "enable", "ponytail"]);
  return { home, model };
}

/** The chat gateway, on an IRC server of ours. Each user's private messages are a session. */
async function gateway(t) {
  const { home, model } = await hermes(t);
  const replies = [];
  let socket;
  const server = createServer((client) => {
    createInterface(client.on("error", () => {}))
      .on("error", () => {})
      .on("line", (line) => {
        if (line.startsWith("USER")) client.write(":server 001 bot :welcome\r\n");
        if (line.startsWith("JOIN")) socket = client;
        if (line.startsWith("PRIVMSG")) replies.push(line);
      });
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close());
  const irc = {
    IRC_SERVER: "127.0.0.1",
    IRC_PORT: server.address().port,
    IRC_USE_TLS: "false",
    IRC_NICKNAME: "bot",
    IRC_CHANNEL: "#room",
  };

  let running;
  async function restart() {
    // After a kill it would resume the last turns by itself.
    running?.kill("SIGINT");
    await running?.ended;
    home.write(LOG, "");
    socket = undefined;
    running = home.start("hermes", ["gateway", "run"], { env: { ...irc, GATEWAY_ALLOWED_USERS: "user0,user1" } });
    await until(
      () => /Gateway running/.test(home.read(LOG)) && socket,
      () => running.printed.stderr,
    );
  }
  const post = (user, text) => socket.write(`:${user}!u@host PRIVMSG bot :${text}\r\n`);
  async function send(user, text, reply) {
    const before = replies.length;
    post(user, text);
    const answer = await until(
      () => replies.slice(before).find((line) => line.startsWith(`PRIVMSG ${user} `) && reply.test(line)),
      () => replies.join("\n"),
    );
    // Until its last line is out, the gateway takes a new message for an interruption.
    await new Promise((resolve) => setTimeout(resolve, 1000));
    return answer;
  }
  await restart();
  let count = 0;
  const say = (user, text) => send(user, text, /Done\./);
  return {
    home,
    model,
    restart,
    post,
    say,
    open: () => `user${count++}`,
    command: (user, name, args) => send(user, `/${name} ${args}`, /PONYTAIL/),
    async review(user) {
      const [, message] = (await send(user, "/ponytail-review a.txt", /Send this/)).split("as a message: ");
      model.on("load the skill", { call: ["skill_view", { name: "ponytail:ponytail-review" }] });
      await say(user, message);
    },
    compact: (user) => send(user, "/compress", /Compressed/),
    read: { call: ["read_file", { path: home.at("project/a.txt") }] },
  };
}

test("Hermes's gateway", async (t) => {
  const harness = await gateway(t);
  await rulesScenario(t, harness);

  await t.test("a user who is not allowed in changes nothing", async () => {
    harness.post("stranger", "/ponytail default ultra");
    await until(() => harness.home.read(LOG).includes("Unauthorized user: stranger"));
    assert.equal(harness.home.read(".config/ponytail/config.json"), null);
  });
});

test("Hermes's terminal", async (t) => {
  const { home, model } = await hermes(t);
  const terminal = await Terminal.open(home, ["hermes", "chat", "--cli"], /❯/);
  await terminal.type("/ponytail ultra");
  await terminal.shows(/PONYTAIL MODE CHANGED — level: ultra/);
  assertRules(await terminal.ask(model, "hello"), "ultra");

  model.on("load the skill", { call: ["skill_view", { name: "ponytail:ponytail-review" }] });
  await terminal.type("/ponytail-review a.txt");
  assert.equal(
    (await until(() => model.requests.find(({ text }) => text.includes(REVIEW_SKILL)))).count("ACTIVE — level: review"),
    1,
  );

  await terminal.type(model.on("SPAWN-ONE", { call: ["delegate_task", { goal: CHILD }] }));
  assertRules(
    await until(() => model.requests.find(({ news, text }) => news.includes(CHILD) && !text.includes("SPAWN-ONE"))),
    "ultra",
  );
});

test("Hermes's desktop backend, whose commands have no session, refuses a switch and says what works", async (t) => {
  const { home, model } = await hermes(t);
  const backend = new Lines(home, "python", ["-m", "tui_gateway.entry"]);
  const call = async (method, params) =>
    (await backend.send({ jsonrpc: "2.0", id: 1, method, params })((line) => line.id === 1)).result;
  const say = (session_id, text) =>
    model.turn(() =>
      backend.send({ jsonrpc: "2.0", id: 2, method: "prompt.submit", params: { session_id, text } })(
        (line) => line.params?.type === "message.complete",
      ),
    );
  const [{ session_id: first }, { session_id: second }] = [
    await call("session.create", {}),
    await call("session.create", {}),
  ];
  assertRules(await say(second, "hello"), "full");
  assert.match((await call("slash.exec", { session_id: first, command: "ponytail ultra" })).output, /@ponytail ultra/);
  assertRules(await say(first, "@ponytail ultra"), "ultra");
  assertRules(await say(second, "go on"), "full");
});
