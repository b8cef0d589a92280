import assert from "node:assert/strict";
import { once } from "node:events";
import * as fs from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { test } from "node:test";
import { hermes } from "../rig/hermes.js";
import { Home, until } from "../rig/home.js";
import { Lines } from "../rig/lines.js";
import { assertRules, CHILD } from "../rig/model.js";
import { installFromPackage } from "../rig/npm-registry.js";
import { REVIEW_SKILL, rulesScenario } from "../rig/plugin-scenario.js";
import { Terminal } from "../rig/terminal.js";
import { PACKAGES, tool, VERSION } from "../rig/tools.js";

const LOG = ".hermes/logs/gateway.log";

async function installed(t) {
  const it = await hermes(t);
  await installFromPackage(it.home, "hermes");
  return it;
}

/** The chat gateway, on an IRC server of ours. Each user's private messages are a session. */
async function gateway(t) {
  const { home, model } = await installed(t);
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
  const { home, model } = await installed(t);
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
  // From the wheel, beside Hermes's environment rather than in it, as all tests share that.
  home.env.PYTHONPATH = home.at("site");
  const wheel = join(PACKAGES, `ponytail_wasm-${VERSION}-py3-none-any.whl`);
  await home.run("pip", ["install", "--no-index", "--no-deps", "--target", home.at("site"), wheel]);
  await home.run("hermes", ["plugins", "enable", "ponytail"]);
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

test("the map of Hermes's own source holds its most imported helpers", (t) => {
  const home = new Home(t);
  const [python] = fs.readdirSync(join(tool("hermes"), "lib"));
  const site = join(tool("hermes"), "lib", python, "site-packages");
  const record = fs.readFileSync(join(site, "hermes_agent-0.19.0.dist-info/RECORD"), "utf8");
  for (const [path] of record.matchAll(/^\w[^,]*\.py(?=,)/gm))
    home.write(`project/${path}`, fs.readFileSync(join(site, path)));
  const { stdout } = home.ponytail(["map"]);
  assert.ok(stdout.length <= 2001);
  assert.match(stdout, /^- hermes_constants\.py: get_hermes_home/m);
  assert.match(stdout, /^- utils\.py: .*atomic_/m);
});
