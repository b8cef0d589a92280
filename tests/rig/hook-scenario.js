// The life of ponytail in a harness with command hooks, from install to uninstall, as the model sees it.
import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { assertRules, CHILD } from "./model.js";
import { RUNNER } from "./tools.js";

const settingLines = (text) =>
  text.startsWith("{") ? Object.entries(JSON.parse(text)).map((entry) => JSON.stringify(entry)) : text.split("\n");

export async function hookScenario(t, harness) {
  const { name, home, model } = harness;
  const [first, second] = [{}, {}];
  const say = (session, text) => model.turn(() => harness.say(session, text));
  const settingsBefore = settingLines(home.read(harness.settings));

  /** Returns the first request after a command. Where the harness can, the command itself makes none. */
  async function command(session, text, shown) {
    if (!harness.stops) return say(session, text);
    assert.deepEqual(
      await model.during(async () => assert.match((await harness.say(session, text)).stdout, shown)),
      [],
    );
    return say(session, "and now");
  }

  /** Has the model start a subagent, and checks both agents. Each `say` is a new process, so this also resumes. */
  async function assertWithSubagent(send, level) {
    if (!harness.spawn) {
      const request = await model.turn(() => send("and then"));
      assertRules(request, level);
      return request;
    }
    const requests = await model.during(() => send(model.on(`SPAWN-${model.requests.length}`, harness.spawn)));
    const child = requests.find(({ news, text }) => news.includes(CHILD) && !text.includes("SPAWN-"));
    assertRules(child, level);
    assert.equal(child.count("End with at most three lines"), 0);
    const parent = requests.findLast(({ tools, text }) => tools.length > 0 && text.includes("SPAWN-"));
    assertRules(parent, level);
    return parent;
  }

  await t.test("installs, and again without harm", async () => {
    for (const _ of [1, 2]) assert.match((await home.run(RUNNER, ["install", name])).stdout, /^Installed into/);
    if (name === "codex") assert.match(home.ponytail(["doctor"]).stdout, /codex: its hooks are not approved/);
    await harness.approve();
  });

  await t.test("the first request has the rules once, and the skills are known", async () => {
    const request = await say(first, "hello");
    assertRules(request, "full");
    if (!harness.lacksSkills) assert.match(JSON.stringify(request.body), /ponytail-audit/);
  });

  await t.test("a switch adds no second copy", async () => {
    const request = await command(first, `${name === "codex" ? "$" : "/"}ponytail ultra`, /CHANGED — level: ultra/);
    assertRules(request, "ultra");
    assert.ok(request.text.includes("PONYTAIL MODE CHANGED — level: ultra"));
  });

  await t.test("a second session starts at the default", async () => assertRules(await say(second, "hello"), "full"));

  await t.test("after that and a resume, the first session and its subagent are at ultra", () =>
    assertWithSubagent((text) => harness.say(first, text), "ultra"),
  );

  // Copilot and Gemini compact only in their terminals, and are tested there.
  if (harness.compactAndSay) {
    await t.test("and also after compaction", async () => {
      const parent = await assertWithSubagent((text) => harness.compactAndSay(first, text), "ultra");
      assert.equal(parent.count("Continue the work in progress"), 1);
    });
  }

  // Without compaction the old copy stays in the history, followed by the notice that cancels it.
  const inForce = ({ text }) => ({ text: harness.compactAndSay ? text : text.split("no longer apply").at(-1) });

  await t.test("after stop ponytail no rules return", async () => {
    const stopped = await command(first, "stop ponytail", /MODE OFF/);
    assert.ok(stopped.text.includes("PONYTAIL MODE OFF"));
    const request = await model.turn(() => (harness.compactAndSay ?? harness.say)(first, "go on"));
    assertRules(inForce(request), "off");
    assert.ok(request.count("MODE ACTIVE") <= stopped.count("MODE ACTIVE"));
  });

  await t.test("switching on from off sends the rules", async () =>
    assertRules(inForce(await command(first, "@ponytail lite", /level: lite/)), "lite"),
  );

  await t.test("doctor finds it working", async () => {
    const { harnesses, problems } = JSON.parse((await home.run(RUNNER, ["doctor", "--json"])).stdout);
    const { installed, answers, lastRan, lastError } = harnesses.find((entry) => entry.name === name);
    assert.deepEqual([installed, answers, lastRan > 0, lastError, problems], [true, true, true, null, []]);
  });

  await t.test("uninstall leaves no rules, and the user's hooks and settings as they were", async () => {
    await home.run(RUNNER, ["uninstall", name]);
    rmSync(home.at("own-hook-ran"));
    const request = await say({}, "hello");
    assertRules(request, "off");
    assert.doesNotMatch(JSON.stringify(request.body), /ponytail-audit/);
    assert.ok(existsSync(home.at("own-hook-ran")));
    const after = settingLines(home.read(harness.settings));
    assert.deepEqual(
      settingsBefore.filter((line) => !after.includes(line)),
      [],
    );
  });
}
