// Drives VS Code's chat: code-server in Chromium, with a model of the user's own, which needs no account.
import { mkdirSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { until } from "./home.js";
import { world } from "./hook-harnesses.js";
import { CHILD } from "./model.js";
import { bin, tool } from "./tools.js";

const DATA = ".config/Code";

export async function vscode(t) {
  const it = await world(t, "vscode", () => ({}));
  const { home, model } = it;
  const settings = `${DATA}/User/settings.json`;
  home.write(settings, { "workbench.startupEditor": "none", "chat.useClaudeHooks": false });
  // A server reads the settings that belong to a machine from a file of their own.
  for (const folder of [`${DATA}/Machine`, "bin"]) mkdirSync(home.at(folder));
  symlinkSync(home.at(settings), home.at(`${DATA}/Machine/settings.json`));
  symlinkSync(bin("vscode", "code-server"), home.at("bin/code"));
  home.env.PATH += `:${home.at("bin")}`;
  home.write("project/.github/hooks/own.json", { hooks: { UserPromptSubmit: [it.ownHook] } });
  const limits = { maxInputTokens: 128_000, maxOutputTokens: 4000 };
  const mock = { id: "mock", name: "mock", url: `${model.url}/v1/chat/completions`, toolCalling: true, ...limits };
  home.write(`${DATA}/User/chatLanguageModels.json`, [
    { name: "Mock", vendor: "customendpoint", apiKey: "dummy", models: [mock] },
  ]);

  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-workspace-trust"];
  const server = home.start("code", [
    ...quiet,
    "--auth=none",
    "--bind-addr=127.0.0.1:0",
    `--user-data-dir=${home.at(DATA)}`,
  ]);
  const [url] = await until(() => server.printed.stdout.match(/http:\/\/127\.0\.0\.1:\d+/));
  const { chromium } = createRequire(`${tool("vscode")}/`)("playwright-core");
  const browser = await chromium.launch({ executablePath: "/usr/bin/chromium", env: home.env });
  t.after(() => browser.close());

  /** Each session has a window of its own. */
  async function open() {
    const page = await browser.newPage({ viewport: { width: 1400, height: 2000 } });
    page.setDefaultTimeout(120_000);
    await page.goto(`${url}/?folder=${home.project}`);
    // This starts the extension that knows the model, if the window has found that extension by then.
    const picker = (name) => page.locator(".interactive-session").getByText(name, { exact: true });
    const dialog = page.locator(".monaco-modal-editor-block");
    const appears = (it) =>
      it.waitFor({ timeout: 20_000 }).then(
        () => true,
        () => false,
      );
    await until(async () => {
      if (await dialog.isHidden()) {
        await picker("Auto").or(picker("mock")).click();
        await page.getByText("Manage Models").click();
      }
      // On a slow machine it opens long after the click, or not at all.
      if (!(await appears(dialog))) return false;
      const found = await appears(picker("mock"));
      await until(() => page.keyboard.press("Escape").then(() => dialog.isHidden()));
      return found;
    });
    return page;
  }

  async function say(session, text) {
    session.page ??= await open();
    const { page } = session;
    const before = model.requests.length;
    await page.locator(".interactive-input-editor").click();
    // The space closes the list of commands.
    await page.keyboard.insertText(`${text} `);
    await page.keyboard.press("Enter");
    await until(() => model.requests.length > before);
    await page.locator(".chat-response-loading").waitFor({ state: "detached" });
  }

  const spawn = { call: ["runSubagent", { description: "child", prompt: CHILD }] };
  return { ...it, settings, say, spawn };
}
