// The real Hermes, set up for the recording model.
import { world } from "./plugin-scenario.js";

export async function hermes(t) {
  const env = {
    HERMES_DISABLE_LAZY_INSTALLS: "1",
    AWS_EC2_METADATA_DISABLED: "true",
    TERM: "xterm",
    PROMPT_TOOLKIT_NO_CPR: "1",
  };
  const { home, model } = await world(t, ["hermes", "node"], env);
  const toolsets = ["file", "skills", "delegation"];
  const config = {
    model: {
      provider: "custom",
      default: "mock",
      base_url: `${model.url}/v1`,
      api_key: "dummy",
      context_length: 128_000,
    },
    model_catalog: { enabled: false },
    curator: { enabled: false },
    agent: { environment_probe: false },
    security: { tirith_enabled: false, allow_lazy_installs: false },
    compression: { protect_last_n: 2 },
    platform_toolsets: { cli: toolsets, irc: toolsets },
  };
  const settings = ".hermes/config.yaml";
  home.write(
    settings,
    `# mine\n${Object.entries(config)
      .map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`)
      .join("")}`,
  );
  // These three downloads have no switch, but a fresh copy stops them.
  home.write(".hermes/.update_check", { ts: Date.now() / 1000, behind: 0, rev: null, ver: "0.19.0" });
  home.write(".hermes/models_dev_cache.json", { none: { models: {} } });
  home.write(".hermes/cache/openrouter_model_metadata.json", { none: { context_length: 128_000 } });
  return { name: "hermes", home, model, settings, ask: (text) => home.run("hermes", ["chat", "-Q", "-q", text]) };
}
