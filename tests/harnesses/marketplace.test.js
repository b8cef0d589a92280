import { test } from "node:test";
import { claude, codex, copilot } from "../rig/hook-harnesses.js";
import { assertRules } from "../rig/model.js";
import { RUNNER } from "../rig/tools.js";

for (const open of [claude, codex, copilot]) {
  test(`the exported plugin folder serves ${open.name}`, async (t) => {
    const { home, model, run, say, approve } = await open(t);
    await home.run(RUNNER, ["export", "plugin", home.at("team")]);
    await run("plugin", "marketplace", "add", home.at("team"));
    await run("plugin", open === codex ? "add" : "install", "ponytail@ponytail-wasm");
    await approve();
    assertRules(await model.turn(() => say({}, "hello")), "full");
  });
}
