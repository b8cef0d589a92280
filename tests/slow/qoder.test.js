// Qoder needs a login for any model call, so only its plugin commands are run.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Home } from "../rig/home.js";
import { RUNNER } from "../rig/tools.js";

test("Qoder validates, installs and removes the plugin", async (t) => {
  const home = new Home(t, { tools: ["qoder", "node"], env: { NO_BROWSER: "1" } });
  const listed = async () => JSON.parse((await home.run("qodercli", ["plugins", "list", "--json"])).stdout);
  for (const _ of [1, 2]) await home.run(RUNNER, ["install", "qoder"]);
  const { stdout } = await home.run("qodercli", [
    "plugins",
    "validate",
    home.at(".local/share/ponytail/plugins/qoder"),
  ]);
  assert.doesNotMatch(stdout, /warning|error/i);

  const [{ installPath }] = await listed();
  const answer = await home.run(`${installPath}/bin/ponytail`, ["hook", "qoder", "session-start"], {
    input: '{"session_id":"a"}',
  });
  assert.match(answer.stdout, /PONYTAIL MODE ACTIVE/);
  assert.match((await home.run(RUNNER, ["doctor"])).stdout, /qoder +ok: enabled, and its hook answers/);

  await home.run(RUNNER, ["uninstall", "qoder"]);
  assert.deepEqual(await listed(), []);
});
