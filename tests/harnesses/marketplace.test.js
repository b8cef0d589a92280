// What a team shares: the exported plugin, and an exported block.
import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { claude, codex, copilot } from "../rig/hook-harnesses.js";
import { assertRules, CHILD } from "../rig/model.js";
import { qwen } from "../rig/more-harnesses.js";
import { RUNNER, tool, VERSION } from "../rig/tools.js";

async function withTeamPlugin(t, open, change) {
  const harness = await open(t);
  const { home, run, approve } = harness;
  await home.run(RUNNER, ["export", "plugin", home.at("our team")]);
  change?.(home);
  await run("plugin", "marketplace", "add", home.at("our team"));
  await run("plugin", open === codex ? "add" : "install", "ponytail@ponytail-wasm");
  await approve();
  return harness;
}

for (const open of [claude, codex, copilot]) {
  test(`the exported plugin serves ${open.name}, with a team's settings`, async (t) => {
    const { home, model, say, spawn } = await withTeamPlugin(t, open);
    home.write("project/.ponytail/config.json", { subagents: { ".": "lite" } });
    // Claude Code is not known to read the block, so it is sent the rules.
    await home.run(RUNNER, ["init", open === claude ? "cursor" : "agents"]);
    const session = {};
    assertRules(await model.turn(() => say(session, "hello")), "full");
    assertRules(await model.turn(() => say(session, "@ponytail ultra now")), "ultra");
    const requests = await model.during(() => say(session, model.on("SPAWN-ONE", spawn)));
    const child = requests.find(({ news, text }) => news.includes(CHILD) && !text.includes("SPAWN-ONE"));
    assert.match(child.text, /ACTIVE — level: lite/);
  });
}

test("without a runner for the platform, Claude Code gets the rules from the JS host, and without Node a message", async (t) => {
  const { home, model, say, run } = await withTeamPlugin(t, claude, (home) => {
    const bin = home.at("our team/bin");
    for (const name of readdirSync(bin)) if (name.startsWith(VERSION)) rmSync(join(bin, name), { recursive: true });
  });
  const session = {};
  assertRules(await model.turn(() => say(session, "hello")), "full");
  assertRules(await model.turn(() => say(session, "/ponytail ultra now")), "ultra");

  home.write("tools/uname", '#!/bin/sh\nexec /usr/bin/env -i uname "$@"', 0o755);
  home.env.PATH = `${tool("claude")}/bin:${home.at("tools")}`;
  const request = await model.turn(async () => {
    const { stdout } = await run("-p", "hello", "--verbose", "--output-format=stream-json", "--include-hook-events");
    const said = stdout
      .split("\n")
      .filter((line) => line.includes("hook_response") && line.includes("ponytail is off"));
    assert.equal(said.length, 1);
  });
  assertRules(request, "off");
});

test("the exported plugin serves Qwen Code, which drops a hook's args, from a path with spaces", async (t) => {
  const { home, model, run, say } = await qwen(t);
  await home.run(RUNNER, ["export", "plugin", home.at("our team")]);
  await run("extensions", "install", `${home.at("our team")}:ponytail`, "--consent");
  const session = {};
  assertRules(await model.turn(() => say(session, "hello")), "full");
  assertRules(await model.turn(() => say(session, "@ponytail ultra")), "ultra");
});
