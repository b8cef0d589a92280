// Replays tests/cases through a host. The format is in docs/development.md.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { hookHome } from "./hosts.js";
import { assertRules } from "./model.js";
import { ROOT } from "./tools.js";

const load = (...path) => JSON.parse(readFileSync(join(ROOT, "tests", ...path), "utf8"));
const cases = readdirSync(join(ROOT, "tests/cases")).flatMap((file) => load("cases", file));

/** Takes an answer apart as its harness does. Codex throws away one that has any other key. */
function open(harness, event, payload, output) {
  const flat = { copilot: "additionalContext", cursor: "additional_context", kimi: "message" }[harness];
  const { hookSpecificOutput, systemMessage, [flat]: flatText, ...others } = JSON.parse(output);
  assert.deepEqual(others, {});
  if (flat) {
    assert.equal(hookSpecificOutput ?? systemMessage, undefined);
    return { text: flatText };
  }
  const names = {
    "session-start": "SessionStart",
    prompt: "UserPromptSubmit",
    "subagent-start": payload.tool_name ? "PreToolUse" : "SubagentStart",
  };
  const { hookEventName, tool_input, updatedInput, additionalContext: text } = hookSpecificOutput;
  assert.equal(hookEventName, payload.hook_event_name ?? (harness === "gemini" ? "BeforeAgent" : names[event]));
  const input = harness === "gemini" ? tool_input : updatedInput;
  if (input) assert.deepEqual({ ...input, prompt: "" }, { ...payload.tool_input, prompt: "" });
  return { text: input?.prompt ?? text, shown: systemMessage };
}

async function replay(t, host, { harness, env, files = {}, steps, after = {} }) {
  const home = hookHome(t, env);
  for (const [path, text] of Object.entries(files)) home.write(path, text);
  for (const [at, step] of steps.entries()) {
    const { event, via = harness, session = "s", recorded, send, raw, rules, context = [], without = [], user } = step;
    const id = { [{ copilot: "sessionId", cursor: "conversation_id" }[harness] ?? "session_id"]: session };
    const payload = {
      ...(recorded && load("payloads", harness, `${recorded}.json`)),
      ...id,
      cwd: home.project,
      ...send,
    };
    const output = await host(home, via, event, raw ?? JSON.stringify(payload));
    const where = `step ${at + 1}: ${output}`;
    assert.equal(output !== "", Boolean(rules || user || context.length), where);
    if (!output) continue;
    const { text, shown } = open(harness, event, payload, output);
    if (rules) assertRules({ text }, rules);
    else assert.doesNotMatch(text, /lazy senior engineer/, where);
    assert.ok(context.every((part) => text.includes(part)) && !without.some((part) => text.includes(part)), where);
    assert.ok(user ? shown?.includes(user) : !shown, where);
  }
  for (const [path, text] of Object.entries(after)) assert.equal(home.read(path), text, path);
}

export async function replayCases(t, host) {
  for (const each of cases) await t.test(`${each.harness}: ${each.name}`, (t) => replay(t, host, each));
}
