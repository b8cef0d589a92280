// What earlier releases stored opens whole.
import assert from "node:assert/strict";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { GateSession, session } from "ponytail-wasm/core";
import { Home } from "../rig/home.js";
import { ROOT } from "../rig/tools.js";

const frozen = (path) => join(ROOT, "tests/frozen", path);

test("a rules.md that was copied from 1.0.0 renders as it did", (t) => {
  const home = new Home(t);
  home.write(".config/ponytail/rules.md", readFileSync(frozen("rules-1.0.0.md")));
  home.write(".config/ponytail/config.json", { marker: "hack" });
  const [main, subagent] = [[], ["--subagent"]].map((flags) => home.ponytail(["rules", ...flags]).stdout);
  assert.match(main, /`hack:`/);
  assert.deepEqual(
    [main, subagent].map((text) => text.includes("Reply with the code first")),
    [true, false],
  );
});

test("the files of 1.1.0", (t) => {
  const home = new Home(t);
  cpSync(frozen("stored-1.1.0/state"), home.at(".local/state/ponytail"), { recursive: true });
  cpSync(frozen("stored-1.1.0/project"), home.at("project/.ponytail"), { recursive: true });
  const { hookSpecificOutput } = home.hook("claude", "prompt", { session_id: "observed", prompt: "/ponytail on" });
  assert.match(hookSpecificOutput.additionalContext, /ACTIVE — level: ultra[\s\S]*- a\.py: slug/);
  assert.equal(
    new GateSession({}, { saved: session.stash("dsh", "s", undefined, { env: home.env }) }).held[0].id,
    "held",
  );

  home.write("project/AGENTS.md", readFileSync(frozen("stored-1.1.0/project/exported.md")));
  assert.equal(home.ponytail(["export", "agents", "--level", "ultra"]).status, 0);
  assert.equal(home.read("project/AGENTS.md").match(/ponytail:begin/g).length, 1);
  assert.deepEqual(JSON.parse(home.ponytail(["doctor", "--json"]).stdout).problems, []);
});
