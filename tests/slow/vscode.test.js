import { test } from "node:test";
import { hookScenario } from "../rig/hook-scenario.js";
import { assertRules, CHILD } from "../rig/model.js";
import { RUNNER } from "../rig/tools.js";
import { vscode } from "../rig/vscode.js";

test("the life of VS Code", async (t) => hookScenario(t, await vscode(t)));

for (const alone of [true, false]) {
  test(`VS Code gets one copy from Copilot CLI's plugin, ${alone ? "alone" : "beside its own"}`, async (t) => {
    const { home, model, say, spawn } = await vscode(t);
    // It loads the plugins that Copilot CLI has copied here from a repository.
    await home.run(RUNNER, ["export", "plugin", home.at(".copilot/installed-plugins/ponytail-wasm/ponytail")]);
    if (!alone) await home.run(RUNNER, ["install", "vscode"]);
    const session = {};
    const turn = (text) => model.turn(() => say(session, text));
    assertRules(await turn("hello"), "full");
    assertRules(await turn("/ponytail ultra"), "ultra");
    const requests = await model.during(() => say(session, model.on("SPAWN-ONE", spawn)));
    assertRules(
      requests.find(({ text }) => text.includes(CHILD) && !text.includes("SPAWN-ONE")),
      "ultra",
    );

    // It fires no hook, so the user must ask for the rules again.
    for (const text of ["/compact", "/ponytail off"]) await say(session, text);
    assertRules(await turn("/ponytail lite"), "lite");
  });
}
