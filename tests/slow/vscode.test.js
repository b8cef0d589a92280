import { cpSync } from "node:fs";
import { test } from "node:test";
import { hookScenario } from "../rig/hook-scenario.js";
import { assertRules, CHILD } from "../rig/model.js";
import { RUNNER, tool } from "../rig/tools.js";
import { vscode } from "../rig/vscode.js";

test("the life of VS Code", async (t) => hookScenario(t, await vscode(t)));

for (const names of [["copilot"], ["copilot", "vscode"]]) {
  test(`VS Code gets one copy, with ponytail installed in ${names.join(" and ")}`, async (t) => {
    const { home, model, say, spawn } = await vscode(t);
    home.env.PATH += `:${tool("copilot")}/bin`;
    await home.run(RUNNER, ["install", ...names]);
    // Copilot CLI runs a plugin from a folder where it is. VS Code loads those that it has copied from a repository.
    const copy = home.at(".copilot/installed-plugins/ponytail-wasm/ponytail");
    cpSync(`${home.env.XDG_DATA_HOME}/ponytail/plugins/copilot`, copy, { recursive: true });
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
