// Whatever the user does to the conversation, the next request holds one copy at the level that they chose.
import assert from "node:assert/strict";
import { interrupt } from "./conversations.js";
import { until } from "./home.js";
import { assertRules } from "./model.js";
import { RUNNER } from "./tools.js";

export async function conversationScenario(t, harness, open) {
  const { home, model, name } = harness;
  await home.run(RUNNER, ["install", name]);
  await harness.approve();
  const it = await open(harness);
  const sign = name === "codex" ? "$" : "/";
  let count = 0;
  async function assertNext(level, gone) {
    const request = await it.say(`step s${++count}`);
    assertRules(request, level);
    if (gone) assert.equal(request.count(gone), 0);
  }

  async function moves(when) {
    await t.test(`${when}: an edit of the message that brought the rules`, async () => {
      await it.say(`a mistake${when.length}`);
      await it.rewind(1);
      await assertNext("full", `mistake${when.length}`);
    });
    await t.test(`${when}: a rewind past a switch`, async () => {
      assertRules(await it.say(`${sign}ponytail ultra UNDONE`), "ultra");
      await it.say("more");
      await it.rewind(2);
      await assertNext("ultra", "UNDONE");
    });
    await t.test(`${when}: an interrupted switch`, async () => {
      await interrupt(it, model, `${sign}ponytail lite`);
      await assertNext("lite");
    });
    await t.test(`${when}: a switch that another hook blocks`, async () => {
      const before = home.read("blocked");
      await it.post(`${sign}ponytail ultra BLOCK-ME`);
      await until(() => home.read("blocked") !== before);
      await assertNext("ultra");
    });
    if (it.fork) {
      await t.test(`${when}: a fork`, async () => {
        await it.fork();
        await assertNext("ultra");
      });
    }
  }

  await moves("at first");
  await t.test("compaction keeps the level, in a fork too", async () => {
    await it.compact();
    await assertNext("ultra");
    assertRules(await it.say(`${sign}ponytail full again`), "full");
  });
  await it.say("and more");
  await it.compact();
  await moves("after compaction");
}
