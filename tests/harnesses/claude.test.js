import assert from "node:assert/strict";
import { test } from "node:test";
import { claude } from "../rig/hook-harnesses.js";
import { hookScenario } from "../rig/hook-scenario.js";
import { assertRules } from "../rig/model.js";
import { Terminal } from "../rig/terminal.js";
import { RUNNER } from "../rig/tools.js";

test("Claude Code", async (t) => hookScenario(t, await claude(t)));

test("Claude Code's terminal shows the confirmation and the badge", async (t) => {
  const { home, model, settings } = await claude(t);
  home.write(settings, { statusLine: { type: "command", command: `${RUNNER} statusline` } });
  await home.run(RUNNER, ["install", "claude"]);
  const terminal = await Terminal.open(home, ["claude"], /\[PONYTAIL\]/);
  const request = await model.turn(async () => {
    await terminal.type("/ponytail ultra");
    await terminal.shows(/Done\./);
  });
  await terminal.shows(/PONYTAIL MODE CHANGED — level: ultra[\s\S]*\[PONYTAIL:ULTRA\]/);
  assertRules(request, "ultra");
});

test("Claude Code warns through doctor when the original is installed too", async (t) => {
  const { home, run } = await claude(t);
  home.write("other/.claude-plugin/plugin.json", { name: "ponytail" });
  home.write("other/.claude-plugin/marketplace.json", {
    name: "ponytail",
    owner: { name: "test" },
    plugins: [{ name: "ponytail", source: "./" }],
  });
  await run("plugin", "marketplace", "add", home.at("other"));
  await run("plugin", "install", "ponytail@ponytail");
  await home.run(RUNNER, ["install", "claude"]);
  const { status, stdout } = home.ponytail(["doctor"]);
  assert.equal(status, 1);
  assert.match(
    stdout,
    /ponytail@ponytail is installed too, so the rules arrive twice\n +Fix: Uninstall ponytail@ponytail/,
  );
});
