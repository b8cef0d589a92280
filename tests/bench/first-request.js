// Outlines DeepSeek Harness's first requests without ponytail and with it. Run by scripts/bench.
import { test } from "node:test";
import { dsh, off } from "../rig/dsh.js";

const blocks = (content) => (typeof content === "string" ? [{ text: content }] : content);

await test("outline", async (t) => {
  const harness = await dsh(t, { rows: ["driver"] });
  for (const [name, row] of [
    ["without", off("ponytail")],
    ["with", { id: "ponytail", config: { gate: {} } }],
  ]) {
    await harness.restart([row]);
    await harness.say(name, harness.model.on("fix the login bug", harness.read));
    for (const [at, { body }] of harness.model.requests.splice(0).entries()) {
      console.log(`\n${name} ponytail, request ${at + 1}`);
      for (const { role, content } of [{ role: "system", content: body.system }, ...body.messages]) {
        for (const { text } of blocks(content).filter(({ text }) => text)) {
          const opening = text.replace(/\s+/g, " ").slice(0, 100);
          console.log(
            role.padEnd(7),
            String(Buffer.byteLength(text)).padStart(5),
            opening,
            text.match(/PONYTAIL.*/)?.[0] ?? "",
          );
        }
      }
    }
  }
});
