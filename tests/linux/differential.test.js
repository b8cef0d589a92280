// Seeded sequences of events must give the same answers and leave the same files in every host.
import assert from "node:assert/strict";
import { appendFileSync, readdirSync, statSync } from "node:fs";
import { test } from "node:test";
import { HOSTS, hookHome } from "../rig/hosts.js";
import { seeded } from "../rig/random.js";
import { RUNNER } from "../rig/tools.js";

/** scripts/release-check runs 10,000. */
const SEQUENCES = Number(process.env.SEQUENCES ?? 200);
const ONE_IN = SEQUENCES > 1000 ? 200 : 25;

const MORE = ["vscode", "cursor", "qwen", "codebuddy", "kimi", "droid", "zcode"];
const PROMPTS = [
  "/ponytail on",
  "/ponytail help",
  "/ponytail fix it",
  "hello",
  "/ponytail",
  "stop ponytail",
  "$ponytail ultra",
  "@ponytail lite 修复",
  "/ponytail full",
  "/ponytail review",
  "/ponytail-review",
  "/ponytail ulrta",
  "/ponytail default lite",
  "/ponytail default off",
  "/ponytail lite \ud83d",
];
const CONFIGS = [
  '{"defaultMode": "ultra"}',
  '\ufeff// a\r\n{"marker": false,}',
  '{"subagentMatcher": "^(?!plan)"}',
  '{"subagents": {"plan": "lite"}, "inherit": true}',
  "{broken",
  "",
];
const FILES = {
  ".config/ponytail/config.json": CONFIGS,
  "project/.ponytail/config.json": CONFIGS,
  "project/.ponytail/config.local.json": CONFIGS,
  "project/.ponytail/map.md": ["- a.py: slug"],
  ".config/ponytail/rules.md": ['Mine é.\n- lite: "a"', Buffer.from("\ufeffWide", "utf16le"), Buffer.from([0xe9])],
  "project/.ponytail/rules.md": ["Ours.", "long ".repeat(2000)],
  ".claude/.ponytail-active": ["lite", "garbage"],
  ".claude/settings.json": ['{"statusLine": {}}', "{}"],
};

function sequence(seed) {
  const { choose, chance } = seeded(seed);
  const harness = choose(["claude", "claude", "codex", "copilot", "gemini", "qoder", ...(chance(0.5) ? MORE : [])]);
  const events = [
    () => ["session-start", { source: choose(["startup", "resume", "compact", "clear"]) }],
    () => ["prompt", { prompt: choose(PROMPTS) }],
    () => ["prompt", { prompt: choose(PROMPTS) }],
    () => ["compact", { trigger: choose(["manual", "auto"]) }],
    () => [
      "subagent-start",
      choose([
        { agent_type: "Plan" },
        { agent_type: "other" },
        { tool_name: choose(["Task", "invoke_agent"]), tool_input: { prompt: "a" } },
      ]),
    ],
  ];
  const steps = Array.from({ length: choose([2, 3, 4, 5, 8]) }, () => {
    const [event, fields] = choose(events)();
    const payload = JSON.stringify({ session_id: choose(["a", "a", "a", "a", "../B", undefined]), ...fields });
    return [event, chance(0.03) ? payload.slice(0, 9) : payload];
  });
  const files = Object.entries(FILES).flatMap(([path, forms]) => (chance(0.2) ? [[path, choose(forms)]] : []));
  return {
    harness,
    steps,
    files,
    observed: chance(0.5) && harness === "claude",
    env: chance(0.1) ? { PONYTAIL_DEFAULT_MODE: choose(["lite", "off", "bad"]) } : {},
  };
}

async function outcome(host, { harness, steps, files, observed, env }) {
  const home = hookHome(undefined, env);
  for (const [path, content] of files) home.write(path, content);
  const answers = [];
  for (const [at, [event, payload]] of steps.entries()) {
    const whole = observed ? payload.replace("{", `{"transcript_path": "${home.at("t.jsonl")}",`) : payload;
    answers.push(await host(home, harness, event, whole));
    // Every third turn follows the first, as after a rewind.
    const text = JSON.parse(answers.at(-1) || "{}").hookSpecificOutput?.additionalContext ?? "";
    const attachment = { type: "hook_additional_context", content: [text.split("\n\nSTATUSLINE")[0]] };
    const record = { uuid: `${at}`, parentUuid: at ? `${at % 3 ? at - 1 : 0}` : null, type: "attachment", attachment };
    if (observed) appendFileSync(home.at("t.jsonl"), `${JSON.stringify(record)}\n`);
  }
  const left = readdirSync(home.path, { recursive: true }).filter(
    (path) => statSync(home.at(path)).isFile() && !path.endsWith("/lock"),
  );
  const result = { answers, files: left.sort().map((path) => [path, home.read(path)]) };
  await home.remove();
  // Messages name files and the program as each host knows them.
  const names = {
    [home.at(".config/ponytail")]: "/config",
    [home.at("project/.ponytail")]: "/project",
    [home.at(".claude")]: "/harness",
    [RUNNER]: "ponytail",
  };
  const text = Object.entries(names).reduce(
    (text, [path, name]) => text.replaceAll(path, name),
    JSON.stringify(result),
  );
  // These are hashes of such messages and of a path, and places that move with their length.
  return JSON.parse(text.replace(/((?:warned|file|offset|at)\\":)[1-9]\d*/g, "$11"));
}

test(`${SEQUENCES} sequences agree in the runner, JS and Python, and one in ${ONE_IN} under wasmtime run`, async (t) => {
  const hosts = Object.fromEntries(["runner", "node20", "python", "wasmtime"].map((name) => [name, HOSTS[name](t)]));
  for (let seed = 0; seed < SEQUENCES; seed++) {
    const events = sequence(seed);
    // wasmtime run reads no transcript.
    const names = Object.keys(hosts).slice(0, seed % ONE_IN || events.observed ? 3 : 4);
    const outcomes = await Promise.all(names.map((name) => outcome(hosts[name], events)));
    for (const [at, name] of names.entries())
      assert.deepEqual({ seed, name, ...outcomes[at] }, { seed, name, ...outcomes[0] });
  }
});
