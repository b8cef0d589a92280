import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";
import { assertFails, assertWorking, PLUGIN, withClaude } from "../rig/stand-in.js";
import { bin, RUNNER } from "../rig/tools.js";

test("a failed or interrupted upgrade leaves the earlier install working, and the next one finishes it", (t) => {
  const home = withClaude(t);
  home.ponytail(["install", "claude"]);
  const upgrade = (fault) => {
    // Trailing bytes make files that work, but are not this version's.
    for (const path of ["bin/ponytail", "hooks/claude.json"]) fs.appendFileSync(home.at(`${PLUGIN}/${path}`), " ");
    const result = home.runSync(bin("strace"), ["-o/dev/null", `--inject=${fault}`, RUNNER, "install", "claude"]);
    assertWorking(home);
    return result;
  };
  for (const fault of ["write:signal=KILL", "write:signal=KILL:when=2", "/^rename:signal=KILL:when=2"])
    assert.equal(upgrade(fault).signal, "SIGKILL");
  assertFails(upgrade("/^rename:error=EACCES"), /cannot write .*bin\/ponytail: Permission denied/);
  assertFails(home.ponytail(["doctor"]), /from another version\n +Fix: Run `ponytail install claude`/);

  home.write("broken", "");
  assertFails(home.ponytail(["install", "claude"]), /plugin marketplace add .* failed/);
  assertFails(home.ponytail(["uninstall", "claude"]), /failed/);
  assertWorking(home);
  fs.rmSync(home.at("broken"));
  assert.equal(home.ponytail(["doctor"]).status, 0);
  assert.deepEqual(fs.readdirSync(home.at(`${PLUGIN}/bin`)), ["ponytail"]);
});
