// Drives the real harnesses that run command hooks. Each function returns the same few verbs.
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { Home, until } from "./home.js";
import { Lines } from "./lines.js";
import { CHILD, Model } from "./model.js";
import { Terminal } from "./terminal.js";
import { tool } from "./tools.js";

/** Plugins must work from such a path. */
const AWKWARD = "data $HOME o'clock 数据";

export async function world(t, name, env) {
  const model = await Model.start(t);
  const home = new Home(t, {
    tools: [name, "node"],
    env: { SHELL: "/bin/bash", TERM: "xterm-256color", ...env(model.url) },
  });
  home.env.XDG_DATA_HOME = home.at(AWKWARD);
  await home.run("git", ["init", "-q"]);
  // The user's own prompt hook, which blocks a prompt that asks for that.
  const block = name === "copilot" ? `echo '{"handled": true, "responseContent": "no"}'` : "echo no >&2; exit 2";
  const script = `#!/bin/sh\ntouch ~/own-hook-ran\nif grep -q BLOCK-ME; then echo >>~/blocked; ${block}; fi\n`;
  const ownHook = { type: "command", command: home.write("own-hook", script, 0o755) };
  return { name, model, home, ownHook, run: (...args) => home.run(name, args), approve: async () => {} };
}

export async function claude(t) {
  const key = "sk-ant-dummy-00000000000000000000";
  const it = await world(t, "claude", (url) => ({
    ANTHROPIC_BASE_URL: url,
    ANTHROPIC_API_KEY: key,
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: "1",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
  }));
  it.home.write(".claude.json", {
    hasCompletedOnboarding: true,
    // Or it now and then opens with an offer of another permission mode.
    hasSeenAutoDefaultNudge: true,
    theme: "dark",
    customApiKeyResponses: { approved: [key.slice(-20)], rejected: [] },
    projects: { [it.home.project]: { hasTrustDialogAccepted: true } },
  });
  const settings = ".claude/settings.json";
  it.home.write(settings, {
    permissions: { defaultMode: "default" },
    hooks: { UserPromptSubmit: [{ hooks: [it.ownHook] }] },
  });
  const say = async (session, text) => {
    const flag = session.id ? "--resume" : "--session-id";
    session.id ??= randomUUID();
    return it.run(flag, session.id, "-p", text);
  };
  return {
    ...it,
    settings,
    say,
    stops: true,
    terminal: () => Terminal.open(it.home, ["claude"], /mode on|for shortcuts/),
    spawn: {
      call: [
        "Agent",
        { description: "child", prompt: CHILD, subagent_type: "general-purpose", run_in_background: false },
      ],
    },
    compactAndSay: async (session, text) => {
      await say(session, "/compact");
      await say(session, text);
    },
  };
}

export async function codex(t) {
  const it = await world(t, "codex", () => ({ MOCK_KEY: "dummy" }));
  const { home, model } = it;
  const settings = ".codex/config.toml";
  home.write(".codex/hooks.json", { hooks: { UserPromptSubmit: [{ hooks: [it.ownHook] }] } });
  home.write(
    settings,
    `model = "mock"
model_provider = "mock"
model_context_window = 200000
check_for_update_on_startup = false
analytics.enabled = false
feedback.enabled = false
otel.metrics_exporter = "none"
features = { apps = false, remote_plugin = false, daemon_auto_start = false, daemon_updates = false }
model_providers.mock = { name = "mock", base_url = "${model.url}/v1", env_key = "MOCK_KEY", wire_api = "responses" }
projects."${home.project}".trust_level = "trusted"
`,
  );
  const say = async (session, text) => {
    const { stdout } = await it.run("exec", "--json", ...(session.id ? ["resume", session.id] : []), text);
    session.id ??= JSON.parse(stdout.split("\n")[0]).thread_id;
  };
  return {
    ...it,
    settings,
    say,
    spawn(request) {
      // The subagent runs in the background and would die with the parent, so the parent's reply waits for it.
      const seen = model.requests.length;
      model.on("agent_id", async () =>
        until(() => model.requests.slice(seen).some(({ news }) => news.includes(CHILD))).then(() => ({})),
      );
      const named = request.tools.find(({ name }) => name === "spawn_agent").parameters.properties.task_name;
      return {
        call: [
          "spawn_agent",
          named
            ? { task_name: `child${seen}`, message: CHILD, fork_turns: "none" }
            : { message: CHILD, fork_context: false },
        ],
      };
    },
    compactAndSay: async (session, text) => {
      await say(session, model.on("FILL-THE-WINDOW", { tokens: 195_000 }));
      await say(session, text);
    },
    /** Stores the approval that a user gives in /hooks. */
    async approve() {
      const server = new Lines(home, "codex", ["app-server"]);
      const ask = (id, method, params) => server.send({ id, method, params })((line) => line.id === id);
      await ask(1, "initialize", { clientInfo: { name: "test", version: "0" } });
      const { data } = (await ask(2, "hooks/list", { cwds: [home.project] })).result;
      await server.stop();
      for (const hook of data[0].hooks.filter(({ trustStatus }) => trustStatus !== "trusted")) {
        const [definition, files] = hook.currentHash.split("/");
        const content = files ? `trusted_content_hash = "${files}"\n` : "";
        appendFileSync(
          home.at(settings),
          `\n[hooks.state.${JSON.stringify(hook.key)}]\ntrusted_hash = "${definition}"\n${content}`,
        );
      }
    },
  };
}

export async function copilot(t) {
  const it = await world(t, "copilot", (url) => ({
    COPILOT_OFFLINE: "true",
    COPILOT_AUTO_UPDATE: "false",
    COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
    COPILOT_PROVIDER_API_KEY: "dummy",
    COPILOT_PROVIDER_MAX_PROMPT_TOKENS: "200000",
    COPILOT_MODEL: "gpt-4.1",
    // Otherwise it unpacks itself into each new home.
    XDG_CACHE_HOME: join(tool("copilot"), "cache"),
  }));
  const settings = ".copilot/settings.json";
  it.home.write(".copilot/config.json", { trustedFolders: [it.home.project] });
  it.home.write(settings, { banner: "never" });
  it.home.write(".copilot/hooks/own.json", { version: 1, hooks: { userPromptSubmitted: [it.ownHook] } });
  return {
    ...it,
    settings,
    stops: true,
    say: async (session, text) => {
      session.id ??= randomUUID();
      return it.run("-s", `--session-id=${session.id}`, "-p", text);
    },
    spawn: {
      call: [
        "task",
        { name: "child", description: "child", prompt: CHILD, agent_type: "general-purpose", mode: "sync" },
      ],
    },
    terminal: () => Terminal.open(it.home, ["copilot"], /\/ commands/),
  };
}

export async function gemini(t) {
  const it = await world(t, "gemini", (url) => ({
    GEMINI_API_KEY: "dummy",
    GOOGLE_GEMINI_BASE_URL: url,
    GEMINI_CLI_NO_RELAUNCH: "true",
  }));
  const settings = ".gemini/settings.json";
  it.home.write(".gemini/trustedFolders.json", { [it.home.project]: "TRUST_FOLDER" });
  it.home.write(settings, {
    security: { auth: { selectedType: "gemini-api-key" } },
    model: { name: "gemini-2.5-flash" },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
    hooks: { BeforeAgent: [{ hooks: [it.ownHook] }] },
  });
  // A subagent ends only by calling this tool.
  it.model.otherwise = ({ tools }) =>
    tools.some(({ name }) => name === "complete_task")
      ? { call: ["complete_task", { result: { response: "done" } }] }
      : {};
  return {
    ...it,
    settings,
    say: async (session, text) => {
      const { stdout } = await it.run(
        ...(session.id ? ["--resume", session.id] : []),
        "--output-format",
        "json",
        "-p",
        text,
      );
      session.id ??= JSON.parse(stdout).session_id;
    },
    spawn: { call: ["invoke_agent", { agent_name: "generalist", prompt: CHILD }] },
    terminal: () => Terminal.open(it.home, ["gemini"], /Type your message/),
  };
}
