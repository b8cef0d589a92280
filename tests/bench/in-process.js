// Times the JS package inside a process. Run by scripts/bench.
import assert from "node:assert/strict";
import { Home } from "../rig/home.js";

const median = (values) => values.sort((a, b) => a - b)[values.length >> 1];
const show = (name, value, unit = "ms") => console.log(name.padEnd(52), value.toFixed(3).padStart(8), unit);

async function time(name, runs, work) {
  const times = [];
  for (let run = 0; run < runs; run++) {
    const start = performance.now();
    await work();
    times.push(performance.now() - start);
  }
  show(name, median(times));
}

const home = new Home();
const core = import.meta.resolve("ponytail-wasm/core");
const load = `const start = performance.now(); (await import("${core}")).rules.render(); console.log(performance.now() - start)`;
show(
  "load and first answer, in a new process",
  median(
    Array.from({ length: 21 }, () =>
      Number(home.runSync(process.execPath, ["--input-type=module", "-e", load]).stdout),
    ),
  ),
);

const { session } = await import(core);
const place = { env: { ...process.env, ...home.env }, cwd: home.project };
home.write(".config/ponytail/config.json", { defaultMode: "lite" });
for (const memory of [
  { tag: "stored", val: "" },
  { tag: "file", val: { id: "s" } },
]) {
  await time(`a request, level kept as ${memory.tag}`, 2000, () =>
    assert.equal(session.turn({ harness: "bench", memory }, { tag: "request" }, place).level, "lite"),
  );
}

const listeners = {};
(await import("ponytail-wasm/gate")).apply({
  on: (name, listener) => Object.assign(listeners, { [name]: listener }),
  logger: console,
});
const assemble = (session) =>
  listeners["system-prompt/assemble"]({}, { agent: { session } }, async () => ({ contexts: [{ name: "a" }] }));
const step = (session, messages) =>
  listeners["agent/pre-step"]({ agent: { session }, messages: messages.slice(0, 1) }, async () => ({ messages }));
const messages = (size) =>
  ["user", "a", "b", "c", "d"].map((kind) => ({ id: kind, source: { kind }, content: kind.repeat(size) }));

const STEP = ["step/start", "user/message", "assistant/message", "tool/call", "tool/result", "step/end"];
for (const [name, types] of [
  ["a third of them signals", STEP],
  ["all signals", ["tool/call", "compaction/end", "assistant/message"]],
]) {
  const events = Array.from({ length: 100_000 }, (_, seq) => ({ type: types[seq % types.length], seq }));
  await time(`cold scan of 100,000 events, ${name}`, 21, async () =>
    assert.equal((await assemble({ events })).contexts.length, 1),
  );
}
const shut = { events: [] };
await time("filter contexts", 2000, async () => assert.equal((await assemble(shut)).contexts.length, 0));
for (const size of [100, 10_000_000]) {
  const five = messages(size);
  await time(`filter five messages of ${size.toLocaleString("en")} bytes`, 2000, async () =>
    assert.equal((await step(shut, five)).messages.length, 1),
  );
}

let disposed = 0;
for (const total of [1000, 10_000, 20_000]) {
  for (; disposed < total; disposed++) {
    const session = { events: [] };
    await step(session, messages(10_000));
    listeners["session/disposed"](session);
  }
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  show(`heap and wasm memory after ${total.toLocaleString("en")} disposed sessions`, (heapUsed + external) / 1e6, "MB");
}
await home.remove();
