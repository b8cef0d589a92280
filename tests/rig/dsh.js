// The real DeepSeek Harness, with our tarball installed, behind the verbs of plugin-scenario.js.
import assert from "node:assert/strict";
import { join } from "node:path";
import { Lines } from "./lines.js";
import { CHILD } from "./model.js";
import { installFromPackage, tarball, useRegistry } from "./npm-registry.js";
import { INJECTED, world } from "./plugin-scenario.js";
import { ROOT } from "./tools.js";

export const EVERYTHING = [...INJECTED, "THIRD-PARTY-CONTEXT", "ONE-TIME-MESSAGE"];
export const off = (id) => ({ id, disabled: true });
const row = (id) => ({ id, name: join(ROOT, `tests/rig/dsh-${id}.js`) });

export async function dsh(t, { tool = "dsh", rows = ["intruder", "driver"], install = true } = {}) {
  const { home, model } = await world(t, [tool, "pnpm", "node"], {
    DSH_TELEMETRY_DISABLED: "1",
    DEEPSEEK_API_KEY: "dummy",
  });
  Object.assign(home.env, { DEEPSEEK_BASE_URL: model.url, DSH_HOME: home.at("dsh") });
  await useRegistry(t, home);
  const plugin = (...args) => home.run("dsh", ["plugin", "--profile", "headless", ...args]);
  if (install) await (tool === "dsh" ? installFromPackage(home, "dsh") : plugin("add", tarball()));

  const saved = new Set();
  let driver;
  async function step(id, fields) {
    if (!driver) {
      const quiet = [
        "session-title-llm",
        "session-log-deepseek",
        "plugin-package-inventory-deepseek",
        "headless-runner",
        "headless-startup",
      ].map(off);
      const patch = [
        ...quiet,
        { id: "compaction-basic", config: { retainTokens: 1 } },
        ...harness.patch,
        { insert: rows.map(row) },
      ];
      driver = new Lines(home, "dsh", ["--profile", "headless", "--patch", home.write("patch.yml", patch)]);
    }
    const { error, text } = await driver.send({ id, resume: saved.has(id), ...fields })(() => true);
    assert.equal(error, undefined);
    saved.add(id);
    return text;
  }
  let count = 0;
  const harness = {
    name: "dsh",
    ask: (text) => home.run("dsh", ["--profile", "headless", text]),
    home,
    model,
    plugin,
    patch: [],
    open: () => `session-${count++}`,
    // A summary must be shorter than what it replaces.
    say: (id, say) => step(id, { say: say === "go on" ? say + ", please".repeat(500) : say }),
    command: (id, name, args) => step(id, { command: `/${name} ${args}`.trim() }),
    review: (id) => step(id, { say: "/ponytail-review a.txt" }),
    compact: (id) => step(id, { command: "/compact" }),
    fork: (fork) => step("fork", { fork }).then(() => "fork"),
    stderr: () => driver.child.printed.stderr,
    async restart(patch = harness.patch) {
      await driver?.stop();
      [driver, harness.patch] = [undefined, patch];
    },
    /** How often each injection is in each request that a tool-using turn causes. */
    async counts(id) {
      const requests = await model.during(() =>
        harness.say(id, model.on(`READ-${model.requests.length}`, harness.read)),
      );
      return requests.map((request) => EVERYTHING.map(request.count).join(""));
    },
    async childCounts(id) {
      const requests = await model.during(() => harness.say(id, model.on("SPAWN-ONE", harness.spawn)));
      return EVERYTHING.map(requests.find(({ headers }) => headers["x-deepseek-harness-session-id"] !== id).count).join(
        "",
      );
    },
    read: { call: ["read", { file_path: home.at("project/a.txt") }] },
    spawn: { call: ["subagent", { description: "child", prompt: CHILD }] },
  };
  return harness;
}
