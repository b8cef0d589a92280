// Drives the other real harnesses that need no account.
import { until } from "./home.js";
import { world as hookWorld } from "./hook-harnesses.js";
import { Lines } from "./lines.js";
import { CHILD } from "./model.js";
import { world } from "./plugin-scenario.js";
import { Terminal } from "./terminal.js";

const SUMMARY = { text: "<summary><state_snapshot>So far, nothing.</state_snapshot></summary>" };

export async function qwen(t) {
  const it = await hookWorld(t, "qwen", (url) => ({
    OPENAI_BASE_URL: `${url}/v1`,
    OPENAI_API_KEY: "dummy",
    OPENAI_MODEL: "mock",
  }));
  const settings = ".qwen/settings.json";
  it.home.write(settings, {
    security: { auth: { selectedType: "openai" } },
    memory: { enableManagedAutoMemory: false },
    privacy: { usageStatisticsEnabled: false },
    general: { enableAutoUpdate: false },
    hooks: { UserPromptSubmit: [{ hooks: [it.ownHook] }] },
  });
  const say = async (session, text) => {
    const flag = session.id ? "--resume" : "--session-id";
    session.id ??= crypto.randomUUID();
    return it.run(flag, session.id, "-p", text);
  };
  const compactAndSay = async (session, text) => {
    await say(session, `${it.model.on("FILL", { tokens: 60_000 })} ${"word ".repeat(8000)}`);
    it.model.otherwise = () => SUMMARY;
    await say(session, "/compress");
    it.model.otherwise = () => ({});
    await say(session, text);
  };
  return { ...it, settings, say, compactAndSay };
}

export async function codebuddy(t) {
  const it = await hookWorld(t, "codebuddy", (url) => ({
    CODEBUDDY_BASE_URL: `${url}/v1`,
    CODEBUDDY_API_KEY: "dummy",
    CODEBUDDY_MODEL: "mock",
    DISABLE_AUTOUPDATER: "1",
    DISABLE_TELEMETRY: "1",
  }));
  const settings = ".codebuddy/settings.json";
  it.home.write(settings, { hooks: { UserPromptSubmit: [{ hooks: [it.ownHook] }] } });
  const flags = (session) => {
    const flag = session.id ? "--resume" : "--session-id";
    session.id ??= crypto.randomUUID();
    return [flag, session.id, "-y", "-p"];
  };
  async function converse(session, ...prompts) {
    const lines = new Lines(it.home, "codebuddy", [
      ...flags(session),
      "--input-format=stream-json",
      "--output-format=stream-json",
    ]);
    for (const content of prompts) {
      it.model.otherwise = () => (content === "/compact" ? SUMMARY : {});
      await lines.send({ type: "user", message: { role: "user", content } })(({ type }) => type === "result");
    }
    lines.child.stdin.end();
    await lines.child.ended;
  }
  const say = (session, text) => it.run(...flags(session), text);
  const compactAndSay = (session, text) => converse(session, "first", "/compact", text);
  const spawn = { call: ["Agent", { description: "child", prompt: CHILD, subagent_type: "general-purpose" }] };
  return { ...it, settings, spawn, compactAndSay, say };
}

export async function kimi(t) {
  const it = await hookWorld(t, "kimi", (url) => ({
    KIMI_MODEL_BASE_URL: `${url}/v1`,
    KIMI_MODEL_API_KEY: "dummy",
    KIMI_MODEL_NAME: "mock",
    KIMI_MODEL_PROVIDER_TYPE: "openai",
    KIMI_DISABLE_TELEMETRY: "1",
  }));
  const settings = ".kimi-code/config.toml";
  it.home.write(settings, `# mine\n[[hooks]]\nevent = "UserPromptSubmit"\ncommand = "${it.ownHook.command}"\n`);
  const say = async (session, text) => {
    const { stdout, stderr } = await it.run(...(session.id ? ["-r", session.id] : []), "-p", text);
    session.id ??= `${stdout}${stderr}`.match(/kimi -r (\S+)/)[1];
  };
  // It compacts only in its terminal.
  async function compactAndSay(session, text) {
    const terminal = await Terminal.open(it.home, ["kimi", "-r", session.id], /Trust this folder|context: /);
    if (/Trust this folder/.test(terminal.screen())) await terminal.press("Enter");
    const before = it.model.requests.length;
    await terminal.type("/compact");
    await until(() => it.model.requests.length > before);
    await terminal.ask(it.model, text);
    terminal.tmux("kill-server");
  }
  return { ...it, settings, say, compactAndSay, lacksSkills: true };
}

export async function droid(t) {
  const it = await hookWorld(t, "droid", () => ({ FACTORY_DROID_AUTO_UPDATE_ENABLED: "false" }));
  const settings = ".factory/settings.json";
  // As Droid itself saves it.
  const model = {
    model: "mock",
    id: "custom:m",
    index: 0,
    baseUrl: `${it.model.url}/v1`,
    apiKey: "dummy",
    displayName: "mock",
    noImageSupport: true,
    provider: "generic-chat-completion-api",
  };
  const hooks = { UserPromptSubmit: [{ hooks: [it.ownHook] }] };
  it.home.write(settings, { customModels: [model], cloudSessionSync: false, hooks });
  /** Its terminal needs a login, and plain `exec` fires no prompt event. Each step is a new process. */
  async function call(session, method, params) {
    const lines = new Lines(it.home, "droid", ["exec", "--input-format=stream-jsonrpc", "-o", "stream-jsonrpc"]);
    const send = (id, params) =>
      lines.send({ jsonrpc: "2.0", factoryApiVersion: "1.0.0", type: "request", id, method: `droid.${id}`, params });
    const ask = async (...request) => (await send(...request)(({ type }) => type === "response")).result;
    const fresh = { machineId: "m", cwd: it.home.project, modelId: model.id };
    if (session.id) await ask("load_session", { sessionId: session.id });
    else session.id = (await ask("initialize_session", fresh)).sessionId;
    if (params) await send(method, params)((line) => line.params?.notification?.type === "agent_turn_completed");
    else session.id = (await ask(method, {})).newSessionId;
    lines.child.stdin.end();
    await lines.child.ended;
    return session;
  }
  const say = (session, text) => call(session, "add_user_message", { text });
  return {
    ...it,
    settings,
    say,
    compactAndSay: async (session, text) => say(await call(session, "compact_session"), text),
    fork: (session) => call({ ...session }, "fork_session"),
  };
}

export async function omp(t, install) {
  const { home, model } = await world(t, ["omp", "bun", "node"], {});
  const mock = {
    baseUrl: `${model.url}/v1`,
    apiKey: "dummy",
    api: "openai-completions",
    models: [{ id: "mock", contextWindow: 128_000 }],
  };
  home.write(".omp/agent/models.yml", { providers: { mock } });
  // The last three would poll ports on this machine.
  home.write(".omp/agent/config.yml", {
    async: { enabled: false },
    compaction: { keepRecentTokens: 1 },
    disabledProviders: ["ollama", "llama.cpp", "lm-studio"],
  });
  await install?.(home, "omp");
  const processes = new Map();
  async function call(session, type, fields, startsTurn) {
    const start = () =>
      new Lines(home, "omp", ["--model", "mock/mock", "--mode", "rpc", "--session-dir", home.at(session), "-c"]);
    const waitFor = processes
      .set(session, processes.get(session) ?? start())
      .get(session)
      .send({ type, ...fields });
    await waitFor((line) => line.type === (startsTurn ? "agent_end" : "response"));
  }
  const say = (session, message) => call(session, "prompt", { message }, true);
  let count = 0;
  return {
    name: "omp",
    home,
    model,
    say,
    ask: (text) => home.run("omp", ["--model", "mock/mock", "-p", text]),
    open: () => `sessions-${count++}`,
    command: (session, name, args) => call(session, "prompt", { message: `/${name} ${args}` }),
    review: (session) => say(session, "/ponytail-review a.txt"),
    compact: (session) => call(session, "compact"),
    async restart() {
      await Promise.all([...processes.values()].map(({ child }) => child.stdin.end() && child.ended));
      processes.clear();
    },
    read: { call: ["read", { path: "a.txt" }] },
    spawn: { call: ["task", { context: "none", tasks: [{ name: "child", agent: "task", task: CHILD }] }] },
  };
}

export async function cline(t) {
  const { home, model } = await world(t, ["cline", "node"], {
    CLINE_SESSION_BACKEND_MODE: "local",
    CLINE_NO_AUTO_UPDATE: "1",
  });
  await home.run("cline", ["auth", "-p", "openai-compatible", "-k", "dummy", "-m", "mock", "-b", `${model.url}/v1`]);
  const spawn = { call: ["spawn_agent", { systemPrompt: "Help.", task: CHILD }] };
  async function terminal(...args) {
    // It leaves a daemon running, whose command line has this home in it.
    home.beforeRemoval.push(() => home.runSync("pkill", ["-f", `cline-hub-daemon.*${home.top}/`]));
    const it = await Terminal.open(home, ["cline", ...args], /Auto-approve/);
    await it.rest();
    if (/any other key/.test(it.screen())) await it.press("Escape");
    return it;
  }
  return { name: "cline", home, model, spawn, terminal, ask: (text) => home.run("cline", ["--act", text]) };
}
