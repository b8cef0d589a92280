// The real OpenCode 1 and 2 and Kilo, behind the verbs of plugin-scenario.js.
import { until } from "./home.js";
import { CHILD } from "./model.js";
import { useRegistry } from "./npm-registry.js";
import { world } from "./plugin-scenario.js";

/** With no `install`, it is set up but ponytail is not installed and no server runs. */
async function served(t, tool, config, install) {
  const name = tool.replace(/\d/, "");
  const [CONFIG, OWN] = [`.config/${name}`, name.toUpperCase()];
  const switches = ["MODELS_FETCH", "AUTOUPDATE", "LSP_DOWNLOAD", "DEFAULT_PLUGINS", "CLAUDE_CODE", "FREE_MODELS"];
  const env = {
    [`${OWN}_PASSWORD`]: "dummy",
    ...Object.fromEntries(switches.map((name) => [`${OWN}_DISABLE_${name}`, "1"])),
  };
  const { home, model } = await world(t, [tool, "node"], env);
  await useRegistry(t, home);
  // Without these two it downloads its plugin SDK.
  home.write(`${CONFIG}/node_modules/.keep`, "");
  home.write(`${CONFIG}/package-lock.json`, {
    packages: { "": { dependencies: { "@opencode-ai/plugin": "*", "@kilocode/plugin": "*" } } },
  });
  const models = { mock: { limit: { context: 128_000, output: 4096 } } };
  const mock = { npm: "@ai-sdk/openai-compatible", options: { baseURL: `${model.url}/v1`, apiKey: "dummy" }, models };
  home.write(`${CONFIG}/${name}.json`, { model: "mock/mock", provider: { mock }, ...config });
  const ask = (text) =>
    home.run(name, ["run", ...(tool === "opencode2" ? ["--standalone"] : []), "--title", "a", text]);
  if (!install) return { name, home, model, ask, settings: `${CONFIG}/${name}.json` };
  await install(home, name);

  let server;
  let url;
  async function restart() {
    if (server) await home.stop(server);
    server = home.start(name, ["serve", "--hostname", "127.0.0.1", "--port", "0"]);
    [url] = await until(
      () => server.printed.stdout.match(/http:\/\/127\.0\.0\.1:\d+/),
      () => server.printed.stderr,
    );
  }
  async function post(path, body = {}) {
    const headers = { "content-type": "application/json", authorization: `Basic ${btoa("opencode:dummy")}` };
    const response = await fetch(url + path, { method: "POST", headers, body: JSON.stringify(body) });
    const text = await response.text();
    if (!response.ok) throw new Error(`${path}: ${text}`);
    return text && JSON.parse(text);
  }
  await restart();
  return { home, model, restart, post, titles: true };
}

export async function opencode1(t, install, tool = "opencode1") {
  const config = { enabled_providers: ["mock"], share: "disabled", snapshot: false, lsp: false, formatter: false };
  const { post, ...it } = await served(t, tool, config, install);
  const command = (id, command, args) => post(`/session/${id}/command`, { command, arguments: args });
  return {
    ...it,
    command,
    commandsCallModel: true,
    open: async () => (await post("/session")).id,
    fork: async (id) => (await post(`/session/${id}/fork`)).id,
    say: (id, text) => post(`/session/${id}/message`, { parts: [{ type: "text", text }] }),
    review: (id) => command(id, "ponytail-review", "a.txt"),
    compact: (id) => post(`/session/${id}/summarize`, { providerID: "mock", modelID: "mock" }),
    read: { call: ["read", { filePath: it.home.at("project/a.txt") }] },
    spawn: { call: ["task", { description: "child", prompt: CHILD, subagent_type: "general" }] },
  };
}

export const kilo = (t, install) => opencode1(t, install, "kilo");

export async function opencode2(t, install) {
  // These three would poll ports on this machine.
  const config = { plugins: ["ollama", "lmstudio", "vllm"].map((name) => `-opencode.provider.${name}`) };
  const { post, ...it } = await served(t, "opencode2", config, install);
  // A summary must repeat the headings of its template.
  it.model.otherwise = ({ news }) =>
    news.includes("You MUST summarize") ? { text: news.match(/^#+ .*/gm).join("\n- none\n") } : {};
  const act = async (id, verb, body) => {
    await post(`/api/session/${id}/${verb}`, body);
    await post(`/api/experimental/session/${id}/wait`);
  };
  const command = (id, name, text) => act(id, "command", { name, text });
  return {
    ...it,
    command,
    open: async () => (await post("/api/session", { location: { directory: it.home.project } })).data.id,
    fork: async (id) => (await post(`/api/session/${id}/fork`)).data.id,
    say: (id, text) => act(id, "prompt", { text }),
    review: (id) => command(id, "ponytail-review", "a.txt"),
    compact: (id) => act(id, "compact"),
    read: { call: ["read", { path: it.home.at("project/a.txt") }] },
    spawn: { call: ["subagent", { description: "child", prompt: CHILD, agent: "general" }] },
  };
}
