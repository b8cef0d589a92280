// Answers one hook call on each line of stdin, through ponytail-wasm/core.
import { createInterface } from "node:readline";
import { hook } from "ponytail-wasm/core";

for await (const line of createInterface({ input: process.stdin })) {
  const { harness, event, payload, ...place } = JSON.parse(line);
  console.log(JSON.stringify(hook.answer(harness, event, payload, place)));
}
