// What ponytail-wasm/core adds to the hook cases.
import assert from "node:assert/strict";
import { mkdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { test } from "node:test";
import { digest, GateSession, gate, hook, mcp, rules, scan, session, setup } from "ponytail-wasm/core";
import { Roots } from "../../adapters/js/dist/roots.js";
import { Home } from "../rig/home.js";
import { DIGEST } from "../rig/tools.js";

test("every interface answers", (t) => {
  const home = new Home(t);
  const place = { env: home.env, cwd: home.project };
  assert.equal(digest, DIGEST);
  assert.match(rules.defaultLevel({ ...place, level: "lite" }).text, /DEFAULT SET/);
  assert.equal(`${rules.render(place).text}\n`, home.ponytail(["rules"]).stdout);
  assert.equal(hook.statusLine("claude", '{"session_id": "s"}', place), "[PONYTAIL:LITE]");
  assert.equal(
    session.turn(
      { harness: "test", memory: { tag: "stored", val: "" } },
      { tag: "prompt", val: "/ponytail off" },
      place,
    ).level,
    "off",
  );
  assert.deepEqual(["stop ponytail", "hello"].map(session.isCommand), [true, false]);
  assert.throws(() => session.checkOptions('{"x": 1}'), /unknown config key/);

  const standing = {
    config: gate.configure(),
    phase: gate.fold({}, [{ signal: "compaction", seq: 3 }]),
    delegationDepth: 0,
  };
  assert.deepEqual([gate.isOpen(standing), gate.filterContexts(standing, "pi", ["skills", "tools"])], [false, [1]]);
  assert.deepEqual(
    gate.filterStep(standing, { claimed: [], messages: [{ snapshot: false, claimed: false }], held: [] }),
    { send: [], hold: [0] },
  );
  assert.equal(gate.describe(standing, [["hook", 7]]), "Context gate: shut, holding hook (7 bytes).");
  assert.throws(() => gate.filterDocument("["), { name: "TypeError", message: /gate's input/ });
  assert.equal(JSON.parse(gate.filterDocument("{}")).open, false);

  const [file] = setup.ruleFiles(home.project, "agents", place);
  assert.ok(setup.holdsRules(setup.merge(file)));
  assert.deepEqual([setup.skills().length, setup.inspect(place).settings[0].value], [5, "lite"]);
  assert.throws(() => setup.ruleFiles(home.project, "nonsense", place), TypeError);
});

test("links and permissions are treated as the runner treats them", (t) => {
  const home = new Home(t);
  const place = { env: home.env, cwd: home.project };
  const target = home.write("dotfile", "{}", 0o600);
  for (const folder of [".config/ponytail", "project/.ponytail"]) mkdirSync(home.at(folder), { recursive: true });
  for (const link of [".config/ponytail/config.json", "project/.ponytail/rules.md"]) symlinkSync(target, home.at(link));
  rules.defaultLevel({ ...place, level: "lite" });
  assert.deepEqual([home.read("dotfile"), statSync(target).mode & 0o777], ['{"defaultMode": "lite"}', 0o600]);
  assert.match(rules.render(place).problems[0], /a link that leaves/);
});

test("a file outside the roots is refused", (t) => {
  const home = new Home(t);
  const roots = new Roots(home.env, home.project, "claude");
  for (const [root, name] of [
    ["state", "../x"],
    ["state", ".."],
    ["config", "a\\b"],
    ["project", "rules.md"],
    ["harness", "settings.json"],
  ]) {
    assert.throws(() => roots.write({ location: { root, name }, text: "" }), /may not use/);
  }
  assert.throws(() => roots.read({ root: "harness", name: ".credentials.json" }), /may not use/);
});

test("scans and MCP answer as in the runner", (t) => {
  const home = new Home(t);
  const files = Object.entries({
    "a.py": "def slug(): 0  # ponytail: ASCII; when asked",
    "b.py": "from a import slug",
  });
  for (const [path, text] of files) home.write(`project/${path}`, text);
  assert.deepEqual(scan.debt(files), JSON.parse(home.ponytail(["debt", "--json"]).stdout));
  assert.equal(`${scan.map(files)}\n`, home.ponytail(["map"]).stdout);
  const input = '{"jsonrpc": "2.0", "id": 1, "method": "prompts/list"}';
  assert.equal(`${mcp.answer(input, { env: home.env })}\n`, home.ponytail(["mcp"], { input }).stdout);
});

test("a gate session holds a message through a save, and delivers it once", () => {
  const [user, injected] = [{ id: "u" }, { id: "i", source: { kind: "hook" } }];
  const first = new GateSession();
  assert.deepEqual(first.filterStep([user, injected], [user]), [user]);
  const second = new GateSession({}, { saved: first.save() }).feed([{ type: "tool/call" }]);
  assert.deepEqual([second.filterStep([user], [user]), second.filterStep([user], [user])], [[user, injected], [user]]);
});

test("with the working folder deleted, there are still rules", (t) => {
  const [home, before] = [new Home(t), process.cwd()];
  process.chdir(home.project);
  t.after(() => process.chdir(before));
  rmSync(home.project, { recursive: true });
  assert.match(rules.render({ env: home.env }).text, /level: full/);
});
