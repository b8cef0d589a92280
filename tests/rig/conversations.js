// What a user can do to a conversation, in the real harnesses whose transcripts we read.
// Each has `say(text)`, `post(text)`, which does not wait, `interrupt()`, `rewind(turns)`, `compact()` and maybe `fork()`.
import { randomBytes } from "node:crypto";
import { until } from "./home.js";
import { Lines } from "./lines.js";

async function inTerminal({ model, terminal: open }, { compact, compacted, fork, interrupt = ["Escape"] }) {
  const terminal = await open();
  return {
    say: (text, reply) => terminal.ask(model, text, reply),
    post: (text) => terminal.type(text),
    interrupt: () => terminal.press(...interrupt),
    async compact() {
      await terminal.type(compact);
      await terminal.shows(compacted);
    },
    fork: fork && (() => terminal.type(fork)),
    terminal,
  };
}

export async function claude(harness) {
  const it = await inTerminal(harness, { compact: "/compact", compacted: /Compacted/, fork: "/branch" });
  async function rewind(turns) {
    await it.terminal.type("/rewind");
    await it.terminal.press(...Array(turns).fill("Up"), "Enter", "Enter");
    // It writes a rewind down only with the next prompt.
    await it.say("anything else");
  }
  return { ...it, rewind };
}

export async function copilot(harness) {
  const it = await inTerminal(harness, {
    compact: "/compact",
    compacted: /Compacted|ompaction complete/,
    fork: "/fork",
    interrupt: ["C-c"],
  });
  async function rewind(turns) {
    await it.terminal.type("/rewind");
    await it.terminal.press(...Array(turns - 1).fill("Up"), "Enter", "Enter");
  }
  return { ...it, rewind };
}

export async function gemini(harness) {
  const it = await inTerminal(harness, { compact: "/compress", compacted: /history compressed/ });
  async function rewind(turns) {
    await it.terminal.type("/rewind");
    await it.terminal.press(...Array(turns).fill("Up"), "Enter", "Enter");
  }
  // Compression keeps the newest part of the history, so the rules must be followed by enough to push them out.
  async function compact() {
    await it.say("fill one", { text: randomBytes(15_000).toString("hex") });
    await it.say("fill two", { tokens: 50_000 });
    await it.compact();
  }
  return { ...it, rewind, compact };
}

/** Through the server that its terminal, app and editor extension all use. */
export async function codex({ home, model }) {
  const server = new Lines(home, "codex", ["app-server"]);
  let [id, turns] = [0, []];
  async function call(method, params, ends) {
    const [own, waitFor] = [++id, server.send({ id, method, params })];
    const { result, error } = await waitFor((line) => line.id === own);
    if (error) throw new Error(error.message);
    if (ends) await waitFor((line) => line.method === "turn/completed");
    return result;
  }
  await call("initialize", { clientInfo: { name: "test", version: "0" }, capabilities: { experimentalApi: true } });
  let threadId = (await call("thread/start", { cwd: home.project })).thread.id;
  const start = async (text, ends) =>
    turns.push((await call("turn/start", { threadId, input: [{ type: "text", text }] }, ends)).turn.id);
  return {
    say: (text) => model.turn(() => start(text, true)),
    post: (text) => start(text, text.includes("BLOCK-ME")),
    interrupt: () => call("turn/interrupt", { threadId, turnId: turns.at(-1) }, true),
    rewind: (count) => call("thread/revert", { threadId, beforeTurnId: turns.splice(-count)[0] }),
    compact: () => call("thread/compact/start", { threadId }, true),
    async fork() {
      threadId = (await call("thread/fork", { threadId })).thread.id;
    },
  };
}

/** Sends a prompt that the model never answers, and stops the turn. */
export async function interrupt(conversation, model, text) {
  let isWaiting = false;
  model.on("STALL", () => {
    isWaiting = true;
    return new Promise(() => {});
  });
  await conversation.post(`${text} STALL`);
  await until(() => isWaiting);
  await conversation.interrupt();
}
