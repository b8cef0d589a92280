// The gate on the plain Cordis package, with no harness.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Context } from "cordis";
import * as gate from "ponytail-wasm/gate";
import { Home } from "../rig/home.js";

// Lets a test make the component trap for real, in an `unreachable` instruction.
let trapping = false;
const UNREACHABLE = Buffer.from("0061736d0100000001040160000003020100070501016600000a05010300000b", "hex");
const { Instance } = WebAssembly;
const { f: trap } = new Instance(new WebAssembly.Module(UNREACHABLE)).exports;
WebAssembly.Instance = class {
  constructor(...args) {
    const breakable = ([name, value]) => [
      name,
      name.includes("gate@") ? (...inputs) => (trapping ? trap() : value(...inputs)) : value,
    ];
    this.exports = Object.fromEntries(Object.entries(new Instance(...args).exports).map(breakable));
  }
};

const message = (id, kind) => ({ id, source: { kind } });
const USER = message("user", "user");
const CONTEXTS = [{ name: "sandbox", text: "context" }];

async function mount(config, session = { events: [] }) {
  const ctx = new Context();
  await ctx.plugin(gate, config);
  const agent = session && { session };
  return {
    ctx,
    emit: (type, fields) => ctx.emit("session/event", session, { type, ...fields }),
    assemble: (assembly = { contexts: CONTEXTS }) =>
      ctx.waterfall("system-prompt/assemble", assembly, { agent }, async () => assembly),
    async step(...injected) {
      const inner = async () => ({ kind: "enter", messages: [USER, ...injected] });
      const { messages } = await ctx.waterfall("agent/pre-step", { agent, messages: [USER] }, inner);
      return messages.map(({ id }) => id).join(" ");
    },
  };
}

test("it holds injected context until the model acts, then delivers it once", async () => {
  const { assemble, step, emit } = await mount();
  const sections = [{ name: "rules" }];
  assert.deepEqual(await assemble({ sections, contexts: CONTEXTS }), { sections, contexts: [] });
  assert.equal(
    await step(message("once", "hook"), message("stale", "catalog"), message("skill", "skill-invocation")),
    "user skill",
  );
  emit("tool/call");
  assert.deepEqual((await assemble()).contexts, CONTEXTS);
  assert.equal(await step(message("fresh", "catalog")), "user fresh once");
  assert.equal(await step(), "user");
  emit("compaction/end", { data: { error: "failed" } });
  assert.equal(await step(message("a", "hook")), "user a");
  emit("compaction/end");
  assert.equal(await step(message("b", "hook")), "user");
});

test("it reads history from events, snapshotEvents or projections", async () => {
  const events = [
    { type: "turn/start", seq: 0 },
    { type: "assistant/message", seq: 1 },
  ];
  for (const session of [{ events }, { snapshotEvents: () => events }, {}]) {
    const { ctx, assemble } = await mount({}, session);
    let projection;
    const register = (given) => {
      projection = given;
    };
    ctx.provide("sessionProjections", { register, stateOf: () => events.reduce(projection.apply, projection.init()) });
    assert.deepEqual((await assemble()).contexts, CONTEXTS);
  }
});

test("it needs only on and logger", async () => {
  const listeners = {};
  gate.apply({ on: (name, listener) => Object.assign(listeners, { [name]: listener }), logger: {} });
  assert.deepEqual(
    await listeners["system-prompt/assemble"]({}, { agent: { session: {} } }, async () => ({ contexts: CONTEXTS })),
    { contexts: [] },
  );
});

test("with no agent it is open; a rejection and another listener's error pass through", async () => {
  assert.equal(await (await mount({}, null)).step(message("a", "hook")), "user a");
  const { ctx } = await mount();
  const step = (inner) => ctx.waterfall("agent/pre-step", { agent: { session: {} }, messages: [USER] }, inner);
  assert.deepEqual(await step(async () => ({ kind: "reject" })), { kind: "reject" });
  await assert.rejects(
    step(() => Promise.reject(new Error("theirs"))),
    /theirs/,
  );
});

test("a trap keeps all context, what was held too, and warns once", async (t) => {
  const printed = t.mock.method(console, "error", () => {});
  const { assemble, step } = await mount();
  assert.equal(await step(message("held", "hook")), "user");
  trapping = true;
  assert.deepEqual((await assemble()).contexts, CONTEXTS);
  assert.equal(await step(message("a", "catalog")), "user a held");
  trapping = false;
  assert.equal(printed.mock.callCount(), 1);
  assert.match(printed.mock.calls[0].arguments[0], /^ponytail failed, and left the request as it was: .*unreachable/);
  assert.equal(await step(message("b", "catalog")), "user", "a fresh instance takes over");
});

test("a bad config fails at mount", async () => {
  for (const [config, message] of [
    [{ promote: 1 }, /unknown config key "promote"/],
    ["either", /config must be an object/],
    [null, /config must be an object/],
    [{ allowKinds: [1] }, /allowKinds must be/],
  ]) {
    await assert.rejects(mount(config), { name: "TypeError", message });
  }
});

test("a session is known by its id, in a fresh wrapper and after a restart", async (t) => {
  process.env = new Home(t).env;
  const step = async ({ ctx }, ...injected) => {
    const inner = async () => ({ kind: "enter", messages: [USER, ...injected] });
    return (await ctx.waterfall("agent/pre-step", { agent: { session: { id: "s" } }, messages: [USER] }, inner))
      .messages.length;
  };
  assert.equal(await step(await mount(), message("held", "hook")), 1);
  const restarted = await mount({}, { id: "s" });
  restarted.emit("tool/call");
  assert.deepEqual([await step(restarted), await step(restarted)], [2, 1]);
});
