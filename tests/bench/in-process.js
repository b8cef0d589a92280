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
// Any harness has loaded these modules of Node's already.
const script = home.write(
  "load.mjs",
  `import "node:fs"; import "node:path";
const start = performance.now();
const { gate, rules } = await import("${core}");
gate.fold({}, []);
const loaded = performance.now();
rules.render();
console.log(JSON.stringify([loaded - start, performance.now() - loaded]));`,
);
const loads = Array.from({ length: 21 }, () => JSON.parse(home.runSync(process.execPath, [script]).stdout));
show("import and instantiate, in a new process", median(loads.map(([load]) => load)));
show("the first answer after that", median(loads.map(([, answer]) => answer)));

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
