// `ponytail debt` and `ponytail map`: the walk, and the command line. guest/tests has the languages.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { test } from "node:test";
import { Home } from "../rig/home.js";
import { RUNNER } from "../rig/tools.js";

const capped = (home, ...args) => home.runSync("prlimit", [`--as=${400 << 20}`, "--cpu=30", RUNNER, ...args]);

test("debt lists both markers, honours .gitignore, and with --strict fails on a shortcut with no upgrade", (t) => {
  const home = new Home(t);
  home.ponytail(["init", "agents", "cursor"]);
  home.write("project/.ponytail/config.json", { marker: "hack" });
  home.write("project/.gitignore", "built/\n");
  home.write("project/built/a.js", "// hack: ignored");
  home.write(
    "project/日本/a.js",
    Buffer.from("\ufeff\r\n// hack: 一つ; 増えたら\r\n// shortcut: \u001b[2J", "utf16le"),
  );
  assert.deepEqual(JSON.parse(home.ponytail(["debt", "--json"]).stdout), [
    { file: "日本/a.js", line: 2, limit: "一つ", upgrade: "増えたら" },
    { file: "日本/a.js", line: 3, limit: "\u001b[2J", upgrade: null },
  ]);
  const { status, stdout } = home.ponytail(["debt", "--strict"]);
  assert.ok(
    status === 1 && stdout.includes("\\u001b[2J") && stdout.endsWith("2 shortcuts, 1 with no upgrade named.\n"),
  );
});

test("what cannot be scanned is skipped and counted, and the worst of what can takes bounded time", (t) => {
  const home = new Home(t);
  home.write("project/binary.py", "\0");
  home.write("project/minified.js", "a;".repeat(5000));
  fs.truncateSync(home.write("project/huge.py", ""), 8 * 2 ** 30);
  fs.symlinkSync(".", home.at("project/loop"));
  fs.symlinkSync("/dev/zero", home.at("project/.gitignore"));
  home.runSync("mkfifo", ["pipe.py"]);
  fs.writeFileSync(Buffer.concat([Buffer.from(home.at("project/")), Buffer.from("café.py", "latin1")]), "");
  const units = {
    "a.js": "/* ponytail: a\n",
    "b.js": 'import {\n`${ "\n',
    "c.py": "from a import (\n",
    "d.sh": "<<AB # ponytail: a\n",
    "e.rs": "use a::{\n'",
  };
  for (const [name, unit] of Object.entries(units)) home.write(`project/${name}`, unit.repeat(2_000_000 / unit.length));
  for (const command of ["debt", "map"]) {
    const { status, stderr } = capped(home, command);
    assert.match(stderr, /Skipped 7 files: 1 binary; 1 minified; 5 unreadable, huge or a link\.\n$/);
    assert.equal(status, 0);
  }
});

test("a saved map follows the rules, unless it is turned off", (t) => {
  const home = new Home(t);
  home.write("project/a.py", "def slug(): 0");
  home.write("project/b.py", "from a import slug");
  home.ponytail(["map", "--write"]);
  assert.match(home.ponytail(["rules"]).stdout, /- a\.py: slug\n$/);
  assert.doesNotMatch(home.ponytail(["rules"], { env: { PONYTAIL_MAP: "0" } }).stdout, /slug/);
});
