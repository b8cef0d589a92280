// install, doctor --live and uninstall, in a home that has been used.
import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { assertRules } from "./model.js";
import { installFromPackage } from "./npm-registry.js";
import { RUNNER } from "./tools.js";

/** What harnesses and their runtimes write whenever they start. */
const CHURN =
  /(^|\/)(logs?|\.?cache|\.bun|\.npm|\.?tmp|shell.snapshots|traces|local_storage|pnpm)\/|\.(db|sqlite|lock|log)\b|installation_id|own-hook-ran/;

/** Not the scratch folder's own name, which harnesses put in their sessions' paths. */
const OURS = /ponytail(?!-\w{6}-home)/;

function snapshot(home) {
  const files = fs.readdirSync(home.path, { recursive: true }).filter((path) => fs.lstatSync(home.at(path)).isFile());
  const kept = files.filter((path) => !CHURN.test(path) || OURS.test(path));
  return new Map(
    kept.map((path) => [
      path,
      createHash("md5")
        .update(fs.readFileSync(home.at(path)))
        .digest("hex"),
    ]),
  );
}

const changes = (before, after) =>
  [...new Set([...before.keys(), ...after.keys()])].filter((path) => before.get(path) !== after.get(path)).sort();

/**
 * `switchOff` changes a setting so that the plugin does not run, and returns a function that undoes it.
 * `records` matches the files in which the harness itself keeps its accounts, and may leave changed.
 */
export async function livedInScenario(t, harness, { switchOff, instructions = "AGENTS.md", records = /^$/, prepare }) {
  const { name, home, model } = harness;
  const ask = () => model.turn(() => (harness.ask ?? ((text) => harness.say({}, text)))("say hello"));
  async function doctor(...flags) {
    const child = home.start(RUNNER, ["doctor", name, "--json", ...flags]);
    const { status, stdout, stderr } = await child.ended;
    const { harnesses, problems } = JSON.parse(stdout);
    return { status, stderr, problems, ...harnesses[0] };
  }
  async function live() {
    let result;
    const leaked = await model.during(async () => {
      result = await doctor("--live");
    });
    assert.deepEqual(leaked, [], "the user's own endpoint got a request");
    assert.match(result.stderr, /^Starting /);
    return [result.status, result.live.copies ?? result.live.skipped];
  }

  await prepare?.(harness);
  assertRules(await ask(), "off");
  const before = snapshot(home);
  const ownSettings = harness.settings && home.read(harness.settings);
  const byUse = new Set();
  async function used(work) {
    const start = snapshot(home);
    await work();
    for (const path of changes(start, snapshot(home)))
      if (!OURS.test(path) || /state\/ponytail|\.cache/.test(path)) byUse.add(path);
  }

  await t.test("installed twice, from a package that is then deleted, it sends one copy", async () => {
    for (const _ of [1, 2]) assert.match(await installFromPackage(home, name), /^Installed into/);
    await used(async () => {
      await harness.approve?.();
      assertRules(await ask(), "full");
    });
  });

  await t.test("doctor --live finds that copy, and leaves no session", () =>
    used(async () => {
      const start = snapshot(home);
      assert.deepEqual(await live(), [0, 1]);
      assert.deepEqual(
        changes(start, snapshot(home)).filter((path) => /\.jsonl$/.test(path) && !start.has(path)),
        [],
      );
    }),
  );

  await t.test("it finds a second source", async () => {
    const file = home.at(`project/${instructions}`);
    const old = home.read(`project/${instructions}`);
    fs.writeFileSync(file, home.ponytail(["rules"]).stdout);
    await used(async () => assert.deepEqual(await live(), [1, 2]));
    old === null ? fs.rmSync(file) : fs.writeFileSync(file, old);
  });

  if (switchOff) {
    await t.test("switched off, plain doctor says so and --live finds none", async () => {
      const undo = await switchOff(harness);
      await used(async () => {
        const { status, problems } = await doctor();
        assert.ok(status === 1 && problems[0].fix, JSON.stringify(problems));
        assert.deepEqual(await live(), [1, 0]);
      });
      await undo();
    });
  }

  await t.test("after uninstall, only the harness's own records differ", async () => {
    assert.match((await home.run(RUNNER, ["uninstall", name])).stdout, /^Removed from/);
    assert.deepEqual(
      changes(before, snapshot(home)).filter((path) => !byUse.has(path) && !records.test(path)),
      [],
    );
    // The harness's own commands may lay the file out afresh, and leave an empty list.
    const words = (text) => text.match(/[\w@./-]+/g);
    if (ownSettings)
      assert.deepEqual(
        words(ownSettings).filter((word) => !home.read(harness.settings).includes(word)),
        [],
      );
    assertRules(await ask(), "off");
  });
}

/** A `switchOff` that edits a file. */
export const editing =
  (path, change) =>
  ({ home }) => {
    const old = home.read(path);
    home.write(path, change(old ?? ""));
    return () => (old === null ? fs.rmSync(home.at(path)) : home.write(path, old));
  };

/** A `switchOff` that sets a variable. */
export const setting =
  (name) =>
  ({ home }) => {
    home.env[name] = "1";
    return () => delete home.env[name];
  };

export const withKeys = (keys) => (text) => text.replace("{", `{${JSON.stringify(keys).slice(1, -1)},`);
