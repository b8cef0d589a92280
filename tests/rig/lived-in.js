// Each harness for lived-in-scenario.js: how to open it, how a user might switch us off, and the records that it keeps.
import { dsh } from "./dsh.js";
import { hermes } from "./hermes.js";
import { claude, codex, copilot, gemini } from "./hook-harnesses.js";
import { editing, setting, withKeys } from "./lived-in-scenario.js";
import { cline, codebuddy, droid, kimi, omp, qwen } from "./more-harnesses.js";
import { kilo, opencode1, opencode2 } from "./opencode.js";
import { pi } from "./pi.js";

/** A marketplace with one plugin of someone else's. */
export async function addPlugin({ home, run, name }, plugin = "other") {
  home.write(`${plugin}/.claude-plugin/plugin.json`, { name: plugin, version: "1.0.0" });
  home.write(`${plugin}/.claude-plugin/marketplace.json`, {
    name: plugin,
    owner: { name: "test" },
    plugins: [{ name: plugin, source: "./" }],
  });
  await run("plugin", "marketplace", "add", home.at(plugin));
  await run("plugin", name === "codex" ? "add" : "install", `${plugin}@${plugin}`);
}

const comment = ({ home, settings }) =>
  home.write(settings, home.read(settings).replace("{", "// mine\r\n{\t/* and this */ "));

export const LIVED_IN = {
  claude: {
    open: claude,
    async prepare(harness) {
      editing(harness.settings, withKeys({ statusLine: { type: "command", command: "echo mine" } }))(harness);
      await addPlugin(harness);
    },
    switchOff: editing(".claude/settings.json", withKeys({ disableAllHooks: true })),
    instructions: "CLAUDE.md",
    records: /^\.claude\.json$|backups\/|projects\/|settings\.json$/,
  },
  codex: {
    open: codex,
    prepare: addPlugin,
    switchOff: editing(".codex/config.toml", (text) => text.replace("features = { ", "features = { hooks = false, ")),
  },
  copilot: {
    open: copilot,
    prepare: addPlugin,
    records: /settings\.json$/,
    async switchOff({ run }) {
      await run("plugin", "disable", "ponytail@ponytail-wasm");
      return () => run("plugin", "enable", "ponytail@ponytail-wasm");
    },
  },
  gemini: {
    open: gemini,
    prepare: comment,
    switchOff: editing(".gemini/settings.json", withKeys({ hooksConfig: { enabled: false } })),
    instructions: "GEMINI.md",
    records: /extension[-_]\w+\.json$|gemini-credentials|\.project_root$|projects\.json$/,
  },
  opencode1: { open: opencode1, prepare: comment, switchOff: setting("OPENCODE_PURE") },
  opencode2: {
    open: opencode2,
    prepare: comment,
    switchOff: editing(".config/opencode/opencode.json", (text) => text.replace('vllm"', 'vllm", "-ponytail-wasm"')),
  },
  pi: {
    open: pi,
    prepare: ({ home }) => home.run("pi", ["install", home.write("other.js", "export default () => {};")]),
    switchOff: editing(".pi/agent/settings.json", (text) =>
      text.replace(/"[^"]*plugins\/pi"/, '{"source": $&, "extensions": []}'),
    ),
  },
  dsh: {
    open: (t) => dsh(t, { install: false }),
    switchOff: editing("dsh/profiles/headless/cordis.patch.yml", () => "- { id: ponytail, disabled: true }\n"),
    records: /profiles\/headless\/(package\.json|pnpm-lock|node_modules\/\.)/,
  },
  hermes: { open: hermes, switchOff: editing(".hermes/config.yaml", (text) => text.replace("- ponytail", "- other")) },
};

export const MORE_LIVED_IN = {
  qwen: {
    open: qwen,
    switchOff: editing(".qwen/settings.json", withKeys({ disableAllHooks: true })),
    records: /extension-store\//,
  },
  codebuddy: { open: codebuddy, records: /settings\.json$|plugins\/\w+\.json$/ },
  kimi: { open: kimi },
  droid: { open: droid, records: /settings\.json$|plugins\/\w+\.json$/ },
  kilo: { open: kilo, prepare: comment },
  omp: { open: omp, records: /plugins\/package\.json$/ },
  cline: { open: cline, records: /providers\.json$/ },
};
