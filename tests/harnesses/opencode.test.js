import { test } from "node:test";
import { installFromPackage } from "../rig/npm-registry.js";
import { opencode1, opencode2 } from "../rig/opencode.js";
import { gateScenario, rulesScenario, teamScenario } from "../rig/plugin-scenario.js";

for (const [open, command] of [
  [opencode1, ["plugin", "--global"]],
  [opencode2, ["plugin", "add"]],
]) {
  test(`${open.name}, installed by name`, async (t) =>
    rulesScenario(t, await open(t, (home) => home.run("opencode", [...command, "ponytail-wasm"]))));

  test(`${open.name}, installed by ponytail, with the gate and then with a team's files`, async (t) => {
    const harness = await open(t, installFromPackage);
    harness.home.write(".config/ponytail/config.json", { gate: {} });
    await gateScenario(t, harness);
    await teamScenario(t, harness);
  });
}
