// install, export and doctor, with a stand-in for the harness. The real ones are in tests/harnesses.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";
import { Home } from "../rig/home.js";
import { bin, DIGEST, RUNNER } from "../rig/tools.js";

const PLUGIN = ".local/share/ponytail/plugins/claude";

function withClaude(t) {
  const home = new Home(t);
  home.write(
    "bin/claude",
    `#!/bin/sh\necho "$*" >>~/calls\necho '[{"id": "ponytail@ponytail-wasm"}]'\ntest ! -e ~/broken\n`,
    0o755,
  );
  home.env.PATH = `${home.at("bin")}:${home.env.PATH}`;
  return home;
}

function assertFails({ status, stdout, stderr }, message) {
  assert.equal(status, 1);
  assert.match(stdout + stderr, message);
}

function assertWorking(home) {
  JSON.parse(home.read(`${PLUGIN}/hooks/claude.json`));
  assert.match(home.runSync(home.at(`${PLUGIN}/bin/ponytail`), ["rules"]).stdout, /^PONYTAIL MODE ACTIVE/);
}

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

test("a failed or interrupted upgrade leaves the earlier install working, and the next one finishes it", (t) => {
  const home = withClaude(t);
  home.ponytail(["install", "claude"]);
  const upgrade = (fault) => {
    // Trailing bytes make files that work, but are not this version's.
    for (const path of ["bin/ponytail", "hooks/claude.json"]) fs.appendFileSync(home.at(`${PLUGIN}/${path}`), " ");
    const result = home.runSync(bin("strace"), ["-o/dev/null", `--inject=${fault}`, RUNNER, "install", "claude"]);
    assertWorking(home);
    return result;
  };
  for (const fault of ["write:signal=KILL", "write:signal=KILL:when=2", "/^rename:signal=KILL:when=2"])
    assert.equal(upgrade(fault).signal, "SIGKILL");
  assertFails(upgrade("/^rename:error=EACCES"), /cannot write .*bin\/ponytail: Permission denied/);
  assertFails(home.ponytail(["doctor"]), /from another version\n +Fix: Run `ponytail install claude`/);

  home.write("broken", "");
  assertFails(home.ponytail(["install", "claude"]), /plugin marketplace add .* failed/);
  assertFails(home.ponytail(["uninstall", "claude"]), /failed/);
  assertWorking(home);
  fs.rmSync(home.at("broken"));
  assert.equal(home.ponytail(["doctor"]).status, 0);
});

test("a data folder that cannot be made is named, and the harness is not touched", (t) => {
  const home = withClaude(t);
  home.write(".local/share", "a file");
  assertFails(home.ponytail(["install", "claude"]), /\.local\/share\/ponytail.*Not a directory/);
  assert.equal(home.read("calls"), null);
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
    [component.digest, component.imports.includes("ponytail:core/files@1.0.0"), problems],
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
});

test("doctor gives each problem its fix", (t) => {
  const home = withClaude(t);
  home.ponytail(["install", "claude"]);
  home.ponytail(["export", "agents"]);
  home.write(".config/ponytail/config.json", { colour: 1, defaultMode: "max" });
  home.hook("claude", "prompt", "{");
  const result = home.ponytail(["doctor"]);
  for (const problem of [
    '"max" is not a default level',
    'unknown config key "colour"',
    "payload of prompt was refused",
    "AGENTS.md has the exported rules",
  ]) {
    assertFails(result, new RegExp(`${problem}.*\n +Fix: `));
  }
  home.write(`${PLUGIN}/bin/ponytail`, "#!/bin/sh\n");
  assertFails(home.ponytail(["doctor"]), /does not answer a hook/);
});
