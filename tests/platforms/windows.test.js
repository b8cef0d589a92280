// The runner for Windows on x64, under Wine.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { join } from "node:path";
import { after, before, test } from "node:test";
import { replayCases } from "../rig/cases.js";
import { Home, until } from "../rig/home.js";
import { assertRules } from "../rig/model.js";
import { ROOT } from "../rig/tools.js";

const windows = (path) => `Z:${path.replaceAll("/", "\\")}`;
const EXE = join(ROOT, "target/cross/x86_64-pc-windows-gnu/release/ponytail.exe");
const shared = new Home();
const WINE = {
  WINEPREFIX: shared.at("wine"),
  WINEDEBUG: "-all",
  WINEDLLOVERRIDES: "mscoree,mshtml,winemenubuilder.exe=",
};
const quietly = (command) =>
  assert.equal(shared.runSync("sh", ["-ec", command], { env: WINE, stdio: "ignore", timeout: 600_000 }).status, 0);

before(() => {
  const library = `"$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll" "${ROOT}/tests/platforms/prng.c"`;
  quietly(`wineboot -i; wine winecfg -v win10; wineserver -w; x86_64-w64-mingw32-gcc -shared -o ${library} -ladvapi32`);
  // Otherwise each call starts the server and its services again.
  quietly("wineserver -p; wineboot");
});
after(() => {
  quietly("wineserver -k");
  return shared.remove();
});

/** Wine sets the profile's variables itself, so cmd sets them again. Our folders are where they are on Linux. */
function start(home, line) {
  const folders = {
    USERPROFILE: ".",
    APPDATA: ".config",
    LOCALAPPDATA: ".local/state",
    PLUGIN_DATA: "plugin-data",
    COPILOT_PLUGIN_DATA: "plugin-data",
  };
  const env = { ...WINE, LINE: line, WINEPATH: windows(home.at("bin")) };
  for (const [name, path] of Object.entries(folders)) env[`OUR_${name}`] = windows(home.at(path));
  const script = `@echo off\r\n${Object.keys(folders)
    .map((name) => `set "${name}=%OUR_${name}%"\r\n`)
    .join("")}%LINE%\r\nexit /b %errorlevel%\r\n`;
  const file = windows(home.write(`../${crypto.randomUUID()}.cmd`, script));
  // With random addresses, Wine's own heap now and then takes a page that Windows fixes, and no program starts.
  return home.start("setarch", ["--addr-no-randomize", "wine", "cmd", "/c", file], { env });
}

function run(home, words, input = "", program = EXE) {
  const child = start(home, `"${windows(program)}" ${words}`);
  child.stdin.end(input);
  return child.ended;
}

test("the hook cases", (t) =>
  replayCases(t, async (home, harness, event, payload) => {
    const { status, stdout, stderr } = await run(
      home,
      `hook ${harness} ${event}`,
      payload.replace(home.project, windows(home.project).replaceAll("\\", "\\\\")),
    );
    // Wine says this of any program that ends while a thread is starting, as our clock's may be.
    assert.deepEqual([status, stderr.replace(/^wine client error:.*\n?/gm, "")], [0, ""]);
    return stdout.trimEnd();
  }));

const prompt = (text, session_id = "s") => JSON.stringify({ session_id, prompt: text });

test("config keeps its comments, a project is found, and the state of 1.0.0 opens", async (t) => {
  const home = new Home(t, { name: "Zoë 日本" });
  home.write(".config/ponytail/config.json", Buffer.from('\ufeff// mine\r\n{"defaultMode": "off"}', "utf16le"));
  assert.match((await run(home, "default lite")).stdout, /DEFAULT SET/);
  assert.equal(home.read(".config/ponytail/config.json"), '// mine\r\n{"defaultMode": "lite"}');
  home.write("project/.ponytail/rules.md", "OURS\r\n");
  assert.match((await run(home, "rules")).stdout, /level: lite[\s\S]*OURS/);
  for (const words of ["init cursor", "check", "debt"]) assert.equal((await run(home, words)).status, 0, words);
  fs.cpSync(join(ROOT, "tests/frozen/state-1"), home.at(".local/state/ponytail"), { recursive: true });
  assert.match((await run(home, "hook codex prompt", prompt("/ponytail", "ultra"))).stdout, /STATUS — level: ultra/);
});

test("eight hooks at once send one copy, and 10 MB gets through", async (t) => {
  const home = new Home(t);
  const answers = await Promise.all(Array.from({ length: 8 }, () => run(home, "hook codex prompt", prompt("hello"))));
  assert.equal(answers.filter(({ stdout }) => stdout).length, 1);
  assertRules(
    { text: (await run(home, "hook codex prompt", prompt(`/ponytail ultra ${"a ".repeat(5e6)}`, "long"))).stdout },
    "ultra",
  );
});

test("the status line's offer has the runner's path", async (t) => {
  assert.match(
    (await run(new Home(t), "hook claude session-start", '{"session_id": "s"}')).stdout,
    /Z:\/.*\/ponytail\.exe'? statusline/,
  );
});

for (const name of ["claude", "codex"]) {
  test(`install through ${name}.cmd, doctor, an upgrade while it runs, and uninstall from the installed runner`, async (t) => {
    const home = new Home(t, { name: "a b" });
    const script = [
      "@echo off",
      'if "%~2"=="list" goto list',
      'if "%~2"=="install" echo.>"%USERPROFILE%\\has"',
      'if "%~2"=="add" echo.>"%USERPROFILE%\\has"',
      'if "%~2"=="uninstall" del "%USERPROFILE%\\has"',
      'if "%~2"=="remove" del "%USERPROFILE%\\has"',
      "exit /b 0",
      ":list",
      'if exist "%USERPROFILE%\\has" (echo [{"id": "ponytail@ponytail-wasm"}]) else (echo [])',
    ];
    home.write(`bin/${name}.cmd`, `${script.join("\r\n")}\r\n`);
    // The real Codex keeps a copy.
    const [folder, installed] = ["", "/bin/ponytail.exe"].map((end) =>
      home.at(`.local/state/ponytail/plugins/${name}${end}`),
    );
    fs.mkdirSync(home.at(`.${name}/plugins/cache/ponytail-wasm/ponytail`), { recursive: true });
    if (name === "codex") fs.symlinkSync(folder, home.at(".codex/plugins/cache/ponytail-wasm/ponytail/1.1.0"));
    const assertSays = ({ stdout, stderr }, pattern) => assert.match(stdout + stderr, pattern);
    assertSays(await run(home, `install ${name}`), /^Installed into/);
    assert.equal(JSON.parse((await run(home, `doctor ${name} --json`)).stdout).harnesses[0].answers, true);

    fs.appendFileSync(installed, " ");
    const running = start(home, `"${windows(installed)}" mcp`);
    running.stdin.write('{"jsonrpc": "2.0", "id": 1, "method": "ping"}\n');
    await until(() => running.printed.stdout);
    assertSays(await run(home, `install ${name}`), /^Installed into/);
    assert.ok(fs.readFileSync(installed).equals(fs.readFileSync(EXE)));
    running.stdin.end();
    await running.ended;
    assertSays(await run(home, `uninstall ${name}`, "", installed), /^Removed from/);
    assert.equal(fs.existsSync(folder), false);
  });
}

test("the exported plugin's script finds the runner, from a path with spaces", async (t) => {
  const home = new Home(t, { name: "a b" });
  await run(home, "export plugin team");
  assertRules(
    { text: (await run(home, "hook codex prompt", prompt("hello"), home.at("project/team/bin/ponytail.cmd"))).stdout },
    "full",
  );
});
