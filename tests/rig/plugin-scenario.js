// What the model must see in every harness that loads ponytail into its own process.
// A harness has `open()`, `say(session, text)`, `command(session, name, args)`, `compact(session)` and `restart()`,
// and may have `fork(session)`. `read` and `spawn` are replies that read a file and start a subagent.
import assert from "node:assert/strict";
import { Home, until } from "./home.js";
import { assertRules, CHILD, Model } from "./model.js";
import { RUNNER } from "./tools.js";

/** Words that show that AGENTS.md and the skill catalogue have reached the model. */
export const INJECTED = ["HOUSE-RULES", "LOCAL-SKILL"];
export const REVIEW_SKILL = "Write one line a finding";

export async function world(t, tools, env) {
  const model = await Model.start(t);
  const home = new Home(t, { tools, env });
  home.env.XDG_DATA_HOME = home.at("my data");
  await home.run("git", ["init", "-q"]);
  home.write("project/a.txt", "hello\n");
  home.write("project/AGENTS.md", "HOUSE-RULES: use tabs.\n");
  home.write("project/.agents/skills/local/SKILL.md", "---\nname: local\ndescription: LOCAL-SKILL\n---\nBody.\n");
  return { model, home };
}

export async function rulesScenario(t, harness) {
  const { model } = harness;
  const [first, second] = [await harness.open(), await harness.open()];
  const say = (session, text) => model.turn(() => harness.say(session, text));
  const command = async (session, args) => {
    const requests = await model.during(() => harness.command(session, "ponytail", args));
    if (!harness.commandsCallModel)
      assert.deepEqual(
        requests.filter(({ tools }) => tools.length > 0),
        [],
      );
  };

  await t.test("each request has the rules once, in one system message", async () => {
    const requests = (await model.during(() => harness.say(first, model.on("READ-ONE", harness.read)))).filter(
      ({ tools }) => tools.length > 0,
    );
    assert.equal(requests.length, 2);
    for (const request of requests) {
      assertRules(request, "full");
      assert.equal(request.systemMessages, 1);
    }
  });

  await t.test("a switch replaces them", async () => {
    await command(first, "ultra");
    const request = await say(first, "go on");
    assertRules(request, "ultra");
    assert.equal(request.count("| **full** |"), 0);
  });

  await t.test("a bare or mistyped command changes nothing", async () => {
    for (const args of ["", "ulrta"]) await command(first, args);
    assertRules(await say(first, "go on"), "ultra");
  });

  await t.test("two sessions keep their own levels", async () => {
    assertRules(await say(second, "hello"), "full");
    assertRules(await say(second, "@ponytail lite and go on"), "lite");
    assertRules(await say(first, "go on"), "ultra");
  });

  if (harness.spawn) {
    await t.test("a subagent gets its parent's level", async () => {
      const request = await child(harness, first);
      assertRules(request, "ultra");
      assert.equal(request.count("End with at most three lines"), 0);
    });
  }

  await t.test("the review skill runs, in review mode for one turn", async () => {
    const request = await model.turn(() => harness.review(first));
    assert.deepEqual([request.count("ACTIVE — level: review"), request.text.includes(REVIEW_SKILL)], [1, true]);
    assertRules(await say(first, "thanks"), "ultra");
  });

  await t.test("the level survives compaction and a restart", async () => {
    await harness.compact(first);
    assertRules(await say(first, "go on"), "ultra");
    await harness.restart();
    assertRules(await say(first, "go on"), "ultra");
    assertRules(await say(second, "go on"), "lite");
  });

  if (harness.fork)
    await t.test("and a fork", async () => assertRules(await say(await harness.fork(first), "go on"), "ultra"));

  await t.test("off takes the rules out, by command or by phrase", async () => {
    await command(first, "off");
    await harness.say(second, "stop ponytail");
    for (const session of [first, second]) assertRules(await say(session, "go on"), "off");
  });

  if (harness.titles) {
    await t.test("titles get no rules", () => {
      const titles = model.requests.filter(
        ({ tools, text }) => tools.length === 0 && /title/i.test(text.slice(0, 400)),
      );
      assert.notEqual(titles.length, 0);
      for (const request of titles) assertRules(request, "off");
    });
  }
}

/** A repository with an exported block, and a level of its own for subagents. */
export async function teamScenario(t, harness) {
  const { home, model } = harness;
  home.write(".config/ponytail/config.json", {});
  home.write("project/.ponytail/config.json", { subagents: { general: "lite" } });
  await home.run(RUNNER, ["init", "agents"]);
  await harness.restart();
  const session = await harness.open();
  await t.test("the plugin and the block make one copy, and a switch still works", async () => {
    const first = await model.turn(() => harness.say(session, "hello"));
    assertRules(first, "full");
    assert.equal(first.count("HOUSE-RULES"), 1);
    await harness.command(session, "ponytail", "ultra");
    assertRules(await model.turn(() => harness.say(session, "go on")), "ultra");
  });
  if (harness.spawn)
    await t.test("a subagent gets the level that is set for it", async () =>
      assertRules(await child(harness, session), "lite"),
    );
}

async function child(harness, session) {
  const { model } = harness;
  await harness.say(session, model.on("SPAWN-ONE", harness.spawn));
  return until(() =>
    model.requests.find(
      ({ news, text, tools }) => tools.length > 0 && news.includes(CHILD) && !text.includes("SPAWN-ONE"),
    ),
  );
}

/** Needs the gate on. */
export async function gateScenario(t, harness) {
  const { model } = harness;
  const session = await harness.open();
  async function assertShutThenOpen(word) {
    const requests = (await model.during(() => harness.say(session, model.on(word, harness.read)))).filter(
      ({ tools }) => tools.length > 0,
    );
    assert.deepEqual(
      requests.map((request) => INJECTED.map(request.count)),
      [
        [0, 0],
        [1, 1],
      ],
    );
    for (const request of requests) assertRules(request, "full");
  }

  await t.test("the first request is clean, and the second has everything", () => assertShutThenOpen("READ-ONE"));

  await t.test("a restart keeps the gate open", async () => {
    await harness.restart();
    assert.deepEqual(INJECTED.map((await model.turn(() => harness.say(session, "go on"))).count), [1, 1]);
  });

  await t.test("compaction shuts it", async () => {
    await harness.compact(session);
    await assertShutThenOpen("READ-TWO");
  });
}
