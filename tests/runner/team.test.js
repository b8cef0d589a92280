// init, check and export, and repositories that cannot be trusted.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { Home } from "../rig/home.js";
import { assertRules } from "../rig/model.js";
import { ROOT, RUNNER } from "../rig/tools.js";

function assertEnds({ status, stdout, stderr }, expected, message) {
  assert.match(stdout + stderr, message);
  assert.equal(status, expected);
}

test("the commands of docs/team.md go from an empty repository to a green check", async (t) => {
  const home = new Home(t);
  home.env.PATH = `${dirname(RUNNER)}:${home.env.PATH}`;
  const blocks = [...fs.readFileSync(join(ROOT, "docs/team.md"), "utf8").matchAll(/```sh\n(.*?)```/gs)];
  const { stdout } = await home.run("sh", ["-ec", blocks.map((block) => block[1]).join("")]);
  assert.match(stdout, /No problems\.\n$/);
  assert.match(home.read("project/services/api/AGENTS.md"), /Use the logger[\s\S]*Every route/);
});

test("init picks the editors in use, and keeps what is there when run again", (t) => {
  const home = new Home(t);
  home.write("project/.cursorrules", "Mine.");
  home.write("project/.clinerules", "Mine.\n");
  assertEnds(home.ponytail(["init", "--level", "lite"]), 0, /Wrote .*ponytail\.mdc/);
  assert.match(home.read("project/.clinerules"), /^Mine\.\n\n<!-- ponytail:begin/);
  const config = home.read("project/.ponytail/config.json");
  assert.deepEqual(JSON.parse(config), { $schema: "./schema.json", defaultMode: "lite", export: ["cline", "cursor"] });
  home.write("project/.ponytail/config.json", `// ours\r\n${config}`);
  assert.doesNotMatch(home.ponytail(["init"]).stdout, /Wrote/);
});

test("check ignores personal settings, writes nothing, and fails on each kind of drift", (t) => {
  const home = new Home(t, { env: { PONYTAIL_DEFAULT_MODE: "ultra" } });
  home.write("project/a.py", "def slug(): 0");
  home.write("project/b.py", "from a import slug");
  for (const command of ["init", "map --write"]) home.ponytail(command.split(" "));
  home.write("project/.ponytail/config.local.json", { defaultMode: "lite" });
  home.write(".config/ponytail/rules.md", "Mine.");
  assertEnds(home.ponytail(["check"]), 0, /No problems/);
  const agents = home.read("project/AGENTS.md");
  for (const [path, text, message] of [
    ["b.py", "", /map\.md is out of date/],
    [".ponytail/rules.md", "Ours.", /AGENTS\.md is missing or out of date/],
    [".ponytail/rules.md", "long ".repeat(2000), /rules\.md was left out/],
    [".ponytail/config.json", { colour: "\u001b[2J", "\u001b[2J": 1 }, /unknown config key "\\u001b\[2J"/],
  ]) {
    home.write(`project/${path}`, text);
    assertEnds(home.ponytail(["check"]), 1, message);
  }
  assert.equal(home.read("project/AGENTS.md"), agents);
});

test("a nested .ponytail says once what it leaves out, and inherit lays it over the outer one", (t) => {
  const home = new Home(t);
  const outer = home.write("project/.ponytail/config.json", { marker: "hack", defaultMode: "ultra" });
  home.write("project/.ponytail/rules.md", "OUTER");
  home.write("project/a/.ponytail/rules.md", "INNER");
  const cwd = home.at("project/a");
  const hook = (event, session_id) => home.hook("codex", event, { session_id, cwd, prompt: "/ponytail lite" });
  assert.match(hook("session-start", "s").systemMessage, /leaves out .*rules\.md.*"inherit"/);
  assert.doesNotMatch(hook("prompt", "s").systemMessage, /leaves out/);
  home.write("project/a/.ponytail/config.json", { inherit: true, defaultMode: "full" });
  const local = home.write("project/a/.ponytail/config.local.json", { defaultMode: "lite" });
  assert.match(home.ponytail(["rules"], { cwd }).stdout, /level: lite[\s\S]*`hack: [\s\S]*OUTER\n\nINNER/);
  const { marker, defaultMode } = JSON.parse(home.ponytail(["doctor", "--json"], { cwd }).stdout).settings;
  assert.deepEqual([marker.source, defaultMode.source], [outer, local]);
});

test("nothing is written through a link that leaves the project, and one that stays is followed", (t) => {
  for (const [link, target, command] of [
    ["AGENTS.md", "../.bashrc", "export agents"],
    ["AGENTS.md", "../new", "export agents"],
    ["AGENTS.md", ".git/config", "export agents"],
    [".cursor", "..", "export cursor"],
    [".ponytail", "..", "init"],
    [".ponytail", "..", "map --write"],
    ["bin", "..", "export plugin ."],
  ]) {
    const home = new Home(t);
    for (const path of [".bashrc", "project/.git/config"]) home.write(path, "mine");
    fs.symlinkSync(target, home.at(`project/${link}`));
    assertEnds(home.ponytail(command.split(" ")), 1, /is a link that leaves/);
    assert.deepEqual([fs.readdirSync(home.path).sort(), home.read(".bashrc")], [[".bashrc", "project"], "mine"]);
  }
  const home = new Home(t);
  home.write("project/CLAUDE.md", "Mine.\n");
  fs.symlinkSync("CLAUDE.md", home.at("project/AGENTS.md"));
  home.ponytail(["export", "agents"]);
  assertRules({ text: home.read("project/CLAUDE.md") }, "full");
});

test("export takes several targets and a plain folder, and says what the block would hide or miss", (t) => {
  const home = new Home(t);
  assertEnds(home.ponytail(["export", "cursor", "copilot"]), 0, /ponytail\.mdc\n.*copilot-instructions\.md/);
  assertEnds(home.ponytail(["export", "cursor", "copilto"]), 1, /not a target/);
  home.write("project/a/.ponytail/config.json", { defaultMode: "ultra" });
  home.write("b/CLAUDE.md", "Mine.");
  assertEnds(home.ponytail(["export", "agents", "a/../../b"]), 0, /stop reading CLAUDE\.md/);
  assertRules({ text: home.read("b/AGENTS.md") }, "full");
  home.write("project/AGENTS.md", "word\n".repeat(6700));
  assertEnds(home.ponytail(["export", "agents"]), 0, /first 32 KiB/);
});

test("a .ponytail above the session that another user owns is ignored, with a message", (t) => {
  const home = new Home(t);
  home.write("shared/.ponytail/rules.md", "THEIRS");
  const cwd = dirname(home.write("shared/mine/a.txt", ""));
  // Only root can give a file away, but anyone can link to a folder of root's.
  if (process.getuid() === 0) fs.chownSync(home.at("shared/.ponytail"), 65534, 65534);
  else fs.symlinkSync("/etc/hosts", home.at("shared/.ponytail/config.json"));
  const result = home.ponytail(["rules"], { cwd });
  assert.doesNotMatch(result.stdout, process.getuid() === 0 ? /THEIRS/ : /localhost/);
  assertEnds(result, 1, /another user owns it/);
});
