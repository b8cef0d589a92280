// What is in each package.
import assert from "node:assert/strict";
import * as fs from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { Home } from "../rig/home.js";
import { bin, DIGEST, PACKAGES, ROOT, VERSION, WASM } from "../rig/tools.js";

// Each name holds the version from its own manifest, so a package that is out of step is not found.
const ARCHIVES = [
  `ponytail-wasm-${VERSION}.tgz`,
  `ponytail-wasm-${process.platform}-${process.arch}-${VERSION}.tgz`,
  `ponytail-wasm-${VERSION}.crate`,
  `ponytail_wasm-${VERSION}.tar.gz`,
  `ponytail_wasm-${VERSION}-py3-none-any.whl`,
];

for (const archive of ARCHIVES) {
  test(`${archive} holds the committed component, and no tests or paths`, async (t) => {
    const home = new Home(t);
    const path = join(PACKAGES, archive);
    await (archive.endsWith(".whl")
      ? home.run(bin("python"), ["-m", "zipfile", "-e", path, "."])
      : home.run("tar", ["xzf", path]));
    const read = (name) => fs.readFileSync(join(home.project, name));
    const names = fs
      .readdirSync(home.project, { recursive: true })
      .filter((name) => fs.statSync(join(home.project, name)).isFile());
    assert.deepEqual(
      names.filter((name) => /test|fixture|payloads|cases|node_modules|pycache/.test(name)),
      [],
    );
    assert.ok(names.some((name) => name.endsWith("LICENSE")));
    for (const leak of [ROOT, `${homedir()}/.`, "registry/src"])
      assert.deepEqual(
        names.filter((name) => read(name).includes(leak)),
        [],
        leak,
      );

    const [runner, component] = ["bin/ponytail", "ponytail.wasm"].map((end) =>
      names.find((name) => name.endsWith(end)),
    );
    if (runner)
      assert.equal(
        JSON.parse(home.runSync(join(home.project, runner), ["doctor", "--json"]).stdout).component.digest,
        DIGEST,
      );
    else assert.ok(read(component).equals(fs.readFileSync(WASM)));
  });
}

test("Hermes's manifest has the same version", () => {
  assert.ok(
    fs
      .readFileSync(join(PACKAGES, "site/ponytail_wasm/hermes/plugin.yaml"), "utf8")
      .includes(`\nversion: ${VERSION}\n`),
  );
});

test("the lock files name no private registry", () => {
  assert.doesNotMatch(fs.readFileSync(join(ROOT, "package-lock.json"), "utf8"), /"resolved"/);
  assert.doesNotMatch(
    fs.readFileSync(join(ROOT, "Cargo.lock"), "utf8"),
    /source = "(?!registry\+https:\/\/github.com\/rust-lang\/crates.io-index")/,
  );
});
