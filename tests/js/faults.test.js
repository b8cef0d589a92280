// When a harness is not as its adapter expects, the request goes on and the user is told once.
import assert from "node:assert/strict";
import { test } from "node:test";
import opencode from "ponytail-wasm/server";
import pi from "../../adapters/js/dist/pi.js";
import { Home } from "../rig/home.js";
import { assertRules } from "../rig/model.js";

const STRANGE = "A prompt in a new form.";

function gated(t) {
  const home = new Home(t);
  home.write(".config/ponytail/config.json", { gate: {} });
  process.env = home.env;
  return { folder: home.project, told: [] };
}

function assertToldOnce(told, pattern = /the gate does not know this form/) {
  assert.equal(told.length, 1);
  assert.match(told[0], pattern);
}

async function version1(t, get) {
  const { folder, told } = gated(t);
  const client = {
    tui: { showToast: async ({ body }) => told.push(body.message) },
    session: { get, update: async () => {} },
  };
  const hooks = await opencode.server({ client, directory: folder });
  const system = [];
  for (const _ of [1, 2]) {
    system[0] = STRANGE;
    await hooks["experimental.chat.messages.transform"](
      {},
      { messages: [{ info: { sessionID: "s", role: "user" }, parts: [] }] },
    );
    await hooks["experimental.chat.system.transform"]({ sessionID: "s" }, { system });
  }
  return { text: system.join(), told };
}

test("OpenCode 1 keeps a prompt that the gate does not know", async (t) => {
  const { text, told } = await version1(t, async () => ({ data: {} }));
  assert.ok(text.startsWith(STRANGE));
  assertRules({ text }, "full");
  assertToldOnce(told);
});

test("OpenCode 1 goes on when its own API fails", async (t) => {
  const { text, told } = await version1(t, () => Promise.reject(new Error("no such session")));
  assert.equal(text, STRANGE);
  assertToldOnce(told, /no such session/);
});

test("OpenCode 2 keeps a prompt that the gate does not know", async (t) => {
  const { folder, told } = gated(t);
  const [hooks, registry] = [new Map(), { transform: async () => {} }];
  const session = {
    get: async () => ({ location: { directory: folder } }),
    context: async () => [],
    synthetic: async ({ sessionID, text }) => sessionID === "s" && told.push(text),
    hook: async (name, listener) => hooks.set(name, listener),
  };
  await opencode.setup({ skill: registry, command: registry, session });
  await hooks.get("context")({ sessionID: "other", system: [{ text: STRANGE }] });
  for (const _ of [1, 2]) {
    const request = { sessionID: "s", system: [{ text: STRANGE }] };
    await hooks.get("context")(request);
    assert.equal(request.system[0].text, STRANGE);
    assertRules(request.system[1], "full");
  }
  assertToldOnce(told);
});

test("pi keeps a prompt that the gate does not know", (t) => {
  const { folder, told } = gated(t);
  const listeners = new Map();
  pi({ on: (name, listener) => listeners.set(name, listener), registerCommand() {}, appendEntry() {} });
  const ctx = {
    cwd: folder,
    hasUI: true,
    ui: { notify: (text) => told.push(text), setStatus() {} },
    sessionManager: { getBranch: () => [] },
  };
  const messages = [{ role: "system", content: STRANGE }, { role: "custom" }];
  for (const _ of [1, 2]) assert.deepEqual(listeners.get("context_with_system")({ messages }, ctx), { messages });
  assertToldOnce(told);
});

test("OpenCode 1's gate passes what the caller asked for", async (t) => {
  const client = { tui: {}, session: { get: async () => ({ data: {} }), update: async () => {} } };
  const hooks = await opencode.server({ client, directory: gated(t).folder });
  const system = [
    "Base.\nYou are powered by the model named m.\nINJECTED\nIMPORTANT: The user has requested structured output.\nCALLERS",
  ];
  await hooks["experimental.chat.messages.transform"](
    {},
    { messages: [{ info: { sessionID: "s", role: "user", system: "CALLERS" }, parts: [] }] },
  );
  await hooks["experimental.chat.system.transform"]({ sessionID: "s" }, { system });
  assert.match(system[0], /^Base\.\nIMPORTANT: [^\n]*\nCALLERS\n\nPONYTAIL/);
});
