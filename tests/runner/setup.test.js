// install, export and doctor, with a stand-in for the harness. The real ones are in tests/harnesses.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";
import { Home } from "../rig/home.js";
import { assertFails, assertWorking, PLUGIN, withClaude } from "../rig/stand-in.js";
import { DIGEST, RUNNER } from "../rig/tools.js";

test("a dry run changes nothing", (t) => {
  const home = withClaude(t);
  assert.match(
    home.ponytail(["install", "claude", "--dry-run"]).stdout,
    /Would write .*bin\/ponytail\n[\s\S]*Would run .*plugin install/,
  );
  assert.deepEqual([fs.existsSync(home.at(".local")), home.read("calls")], [false, null]);
});

test("with no argument, install lists what it found and asks", (t) => {
  const home = withClaude(t);
  assertFails(home.ponytail(["install"], { input: "" }), /Found: claude\n[\s\S]*nothing was changed/);
  assert.doesNotMatch(home.ponytail(["install"], { input: "n\n" }).stdout, /Installed/);
  assert.match(home.ponytail(["install"], { input: "\n" }).stdout, /Installed into Claude Code/);
});

test("a missing harness is named, and does not stop the others", (t) => {
  const home = withClaude(t);
  assertFails(home.ponytail(["install", "codex", "claude"]), /Codex: `codex` is not on PATH/);
  assertWorking(home);
});

test("a data folder that cannot be made is named, and the harness is not touched", (t) => {
  const home = withClaude(t);
  home.write(".local/share", "a file");
  assertFails(home.ponytail(["install", "claude"]), /\.local\/share\/ponytail.*Not a directory/);
  assert.equal(home.read("calls"), "plugin list --json\n");
});

test("export keeps the user's text, and --check fails on drift", (t) => {
  const home = new Home(t);
  home.write("project/AGENTS.md", "# Mine\r\n");
  assertFails(home.ponytail(["export", "agents", "--check"]), /out of date: \.\/AGENTS\.md/);
  home.ponytail(["export", "agents"]);
  assert.match(home.read("project/AGENTS.md"), /^# Mine\r\n\r\n<!-- ponytail:begin.*\r\n\r\nWork as/);
  assert.equal(home.ponytail(["export", "agents", "--check"]).status, 0);
  home.write("project/.ponytail/rules.md", "Ours.");
  assertFails(home.ponytail(["export", "agents", "--check"]), /out of date/);
});

test("export refuses a file that it did not write, and then writes nothing", (t) => {
  for (const [target, path] of [
    ["cursor", ".cursor/rules/ponytail.mdc"],
    ["skills", ".agents/skills/ponytail-help/SKILL.md"],
    ["plugin", "hooks/claude.json"],
  ]) {
    const home = new Home(t);
    home.write(`project/${path}`, "Mine.");
    assertFails(home.ponytail(["export", target]), /did not write this file/);
    assert.deepEqual(
      fs
        .readdirSync(home.project, { recursive: true })
        .filter((name) => fs.statSync(home.at(`project/${name}`)).isFile()),
      [path],
    );
    assert.equal(home.read(`project/${path}`), "Mine.");
  }
});

test("doctor shows the component, and each setting with its source", (t) => {
  const home = new Home(t, { env: { PONYTAIL_DEFAULT_MODE: "lite" } });
  const source = home.write("project/.ponytail/config.json", { marker: "hack" });
  const { component, settings, injectedBytes, problems } = JSON.parse(home.ponytail(["doctor", "--json"]).stdout);
  assert.deepEqual(
    [component.digest, component.imports.includes("ponytail:core/files@1.1.0"), problems],
    [DIGEST, true, []],
  );
  assert.deepEqual(
    [settings.defaultMode, settings.marker],
    [
      { value: "lite", source: "PONYTAIL_DEFAULT_MODE" },
      { value: "hack", source },
    ],
  );
  assert.equal(injectedBytes.lite, Buffer.byteLength(home.ponytail(["rules"]).stdout.trimEnd()));
  assert.ok(home.ponytail(["doctor"]).stdout.includes(DIGEST));
});

test("doctor gives each problem its fix", (t) => {
  const home = withClaude(t);
  home.ponytail(["install", "claude"]);
  home.write(".config/ponytail/config.json", { colour: 1, defaultMode: "max" });
  home.hook("claude", "prompt", "{");
  const result = home.ponytail(["doctor"]);
  for (const problem of [
    '"max" is not a default level',
    'unknown config key "colour"',
    "payload of prompt was refused",
  ]) {
    assertFails(result, new RegExp(`${problem}.*\n +Fix: `));
  }
  home.write(`${PLUGIN}/bin/ponytail`, "#!/bin/sh\n");
  assertFails(home.ponytail(["doctor"]), /does not answer a hook/);
});

test("a step is judged by what the harness then lists, and not by its words", (t) => {
  const home = withClaude(t);
  home.write("bin/claude", '#!/bin/sh\n[ "$2" = list ] && echo [] && exit\necho the lock is already held; exit 1\n');
  assertFails(home.ponytail(["install", "claude"]), /already held[\s\S]*not installed/);
});

test("doctor gives up on a harness that never answers", (t) => {
  const home = withClaude(t);
  home.ponytail(["install", "claude"]);
  home.write("bin/claude", "#!/bin/sh\nsleep 1000\n");
  assertFails(home.ponytail(["doctor"]), /^claude +PROBLEM: .*did not end within 20 s/);
});

test("doctor says when nothing is installed, and fails when state cannot be saved", (t) => {
  const home = new Home(t);
  assert.match(home.ponytail(["doctor"]).stdout, /^ponytail is not installed in any harness\. Run `ponytail install`/);
  assertFails(home.ponytail(["doctor", "codex"]), /^codex +PROBLEM: `codex` is not on PATH/);
  home.write(".local/state", "a file");
  assertFails(home.ponytail(["doctor"]), /level cannot be saved/);
});

test("no hook fails during an upgrade", async (t) => {
  const home = withClaude(t);
  home.ponytail(["install", "claude"]);
  const newer = home.write("newer", Buffer.concat([fs.readFileSync(RUNNER), Buffer.from(" ")]), 0o755);
  const script = 'until [ -e ~/done ]; do echo {} | "$0" hook claude session-start >/dev/null || exit 1; done';
  const hooks = home.run("sh", ["-c", script, home.at(`${PLUGIN}/bin/ponytail`)]);
  for (const program of [newer, RUNNER, newer, RUNNER]) await home.run(program, ["install", "claude"]);
  home.write("done", "");
  await hooks;
});

for (const [name, path, text] of [
  [
    "cursor",
    ".cursor/hooks.json",
    '\ufeff{\r\n\t"version": 1, // mine\r\n\t"hooks": {"sessionStart": [ {"command": "a"} ]}\r\n}',
  ],
  [
    "vscode",
    process.platform === "darwin"
      ? "Library/Application Support/Code/User/settings.json"
      : ".config/Code/User/settings.json",
    '// mine\n{ "a": 1.50, /* b */\n}\n',
  ],
]) {
  test(`install and uninstall keep every byte of ${name}'s settings`, (t) => {
    const home = new Home(t);
    home.write(path, text);
    fs.mkdirSync(home.at(".config/Code/User"), { recursive: true });
    for (const _ of [1, 2]) assert.match(home.ponytail(["install", name]).stdout, /^Installed into/);
    assert.match(home.ponytail(["doctor", name]).stdout, /ok: enabled, and its hook answers/);
    home.ponytail(["uninstall", name]);
    assert.deepEqual([home.read(path), fs.existsSync(home.at(".local/share/ponytail"))], [text, false]);
  });
}

test("ZCode is set up through its own plugin commands, and the hooks that it is given answer", (t) => {
  const home = new Home(t);
  const script = `#!/bin/sh
case "$2" in
  list) cat ~/listed 2>/dev/null || echo []; exit ;;
  install) echo '[{"id": "ponytail@ponytail-wasm", "enabled": false}]' >~/listed ;;
  enable) echo '[{"id": "ponytail@ponytail-wasm", "enabled": true}]' >~/listed ;;
  uninstall) rm ~/listed ;;
esac
echo "$*" >>~/calls
`;
  home.write("bin/zcode", script, 0o755);
  home.env.PATH += `:${home.at("bin")}`;
  assert.match(home.ponytail(["install", "zcode"]).stdout, /^Installed into ZCode/);
  const folder = ".local/share/ponytail/plugins/zcode";
  const [{ command, args }] = JSON.parse(home.read(`${folder}/hooks/hooks.json`)).hooks.SessionStart[0].hooks;
  assert.match(home.runSync(command, args, { input: '{"session_id": "s"}' }).stdout, /PONYTAIL MODE ACTIVE/);
  assert.match(home.ponytail(["doctor", "zcode"]).stdout, /ok: enabled, and its hook answers/);
  home.write("listed", [{ id: "ponytail@ponytail-wasm", enabled: false }]);
  assertFails(home.ponytail(["doctor", "zcode"]), /not as enabled/);
  home.ponytail(["uninstall", "zcode"]);
  const plugin = "ponytail@ponytail-wasm";
  assert.deepEqual(home.read("calls").match(/(?<=^plugins ).*(?= --scope user$)/gm), [
    `marketplace add ${home.at(folder)}`,
    `install ${plugin}`,
    `enable ${plugin}`,
    `uninstall ${plugin}`,
    "marketplace remove ponytail-wasm",
  ]);
  assert.equal(fs.existsSync(home.at(folder)), false);
});
