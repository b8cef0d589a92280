// The hosts that need a pinned program.
import assert from "node:assert/strict";
import { test } from "node:test";
import { replayCases } from "../rig/cases.js";
import { Home } from "../rig/home.js";
import { HOSTS, wasmtimeRun } from "../rig/hosts.js";
import { RELEASES, replay } from "../rig/released.js";
import { bin } from "../rig/tools.js";

for (const name of ["wasmtime", "node20", "bun"]) test(name, (t) => replayCases(t, HOSTS[name](t)));

test("every released command works under wasmtime run", (t) => {
  for (const { everywhere } of RELEASES) {
    const home = new Home(t);
    const [run, ...rest] = wasmtimeRun(home, "claude");
    replay(everywhere, (args, options) =>
      home.runSync(bin("wasmtime"), [run, "--env=NO_COLOR", ...rest, ...args], options),
    );
  }
});

test("wasmtime run with no folders prints the rules, and says when it cannot remember", (t) => {
  const home = new Home(t);
  const bare = wasmtimeRun(home).filter((word) => !word.startsWith("--dir"));
  assert.equal(home.runSync(bin("wasmtime"), bare).stdout, home.ponytail(["rules"]).stdout);
  const { stdout } = home.runSync(bin("wasmtime"), [...bare, "hook", "claude", "prompt"], {
    input: '{"session_id": "s", "prompt": "/ponytail lite"}',
  });
  assert.match(JSON.parse(stdout).systemMessage, /^PONYTAIL ERROR.*--dir FOLDER::\/state/);
});
