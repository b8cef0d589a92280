// Publishing to a real OCI registry on loopback, and using what is pulled from it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { until } from "../rig/home.js";
import { claude } from "../rig/hook-harnesses.js";
import { wasmtimeRun } from "../rig/hosts.js";
import { assertRules } from "../rig/model.js";
import { bin, DIGEST, PYTHON_PATH, ROOT, VERSION, WASM } from "../rig/tools.js";

test("the component registry", async (t) => {
  const { home, model, settings, say } = await claude(t);
  const config = {
    version: "0.1",
    storage: { filesystem: { rootdirectory: home.at("registry") } },
    http: { addr: "127.0.0.1:0" },
  };
  const registry = home.start(bin("registry", "docker-registry"), ["serve", home.write("registry.yml", config)]);
  const [, host] = await until(
    () => registry.printed.stderr.match(/listening on (127\.0\.0\.1:\d+)/),
    () => registry.printed.stderr,
  );
  const oras = (...args) => home.runSync(bin("oras"), [...args, "--plain-http"]);
  const published = await home.run(join(ROOT, "scripts/publish-oci"), [`${host}/team`, "--plain-http"], {
    env: process.env,
  });
  const [pinned] = published.stdout.split("\n");
  const pulled = home.at("by-digest/ponytail.wasm");

  await t.test("both packages have the CNCF layout", () => {
    for (const name of [`ponytail:${VERSION}`, "ponytail/core:1.1.0"]) {
      const manifest = JSON.parse(oras("manifest", "fetch", `${host}/team/${name}`).stdout);
      const { architecture, os, layerDigests, component } = JSON.parse(
        oras("manifest", "fetch-config", `${host}/team/${name}`).stdout,
      );
      assert.deepEqual(
        [manifest.config.mediaType, ...manifest.layers.map((layer) => layer.mediaType)],
        ["application/vnd.wasm.config.v0+json", "application/wasm"],
      );
      assert.deepEqual([architecture, os, layerDigests], ["wasm", "wasip2", [manifest.layers[0].digest]]);
      assert.ok(component.exports.includes("ponytail:core/gate@1.1.0"));
    }
  });

  await t.test("a pull by tag or by digest gives the committed bytes", () => {
    assert.match(pinned, /ponytail@sha256:/);
    for (const [folder, reference] of [
      ["by-tag", `${host}/team/ponytail:${VERSION}`],
      ["by-digest", pinned],
    ]) {
      oras("pull", reference, "--output", home.at(folder));
      assert.ok(readFileSync(home.at(`${folder}/ponytail.wasm`)).equals(readFileSync(WASM)));
    }
  });

  await t.test("they run under wasmtime and in Python", () => {
    assertRules({ text: home.runSync(bin("wasmtime"), wasmtimeRun(home, "claude", pulled)).stdout }, "full");
    const script = "import sys, ponytail_wasm; print(ponytail_wasm.Ponytail(sys.argv[1]).rules('lite').text)";
    assertRules({ text: home.runSync(bin("python"), ["-c", script, pulled], { env: PYTHON_PATH }).stdout }, "lite");
  });

  await t.test("and as Claude Code's hook, with no runner", async () => {
    const hook = (event) => [
      {
        hooks: [
          {
            type: "command",
            command: bin("wasmtime"),
            args: [...wasmtimeRun(home, "claude", pulled), "hook", "claude", event],
          },
        ],
      },
    ];
    home.write(settings, { hooks: { SessionStart: hook("session-start"), UserPromptSubmit: hook("prompt") } });
    const session = {};
    assertRules(await model.turn(() => say(session, "hello")), "full");
    await say(session, "@ponytail ultra");
    await say(session, "/compact");
    assertRules(await model.turn(() => say(session, "go on")), "ultra");
  });

  await t.test("a corrupted download is refused", () => {
    const [, hex] = DIGEST.split(":");
    const corrupted = readFileSync(WASM);
    corrupted[1000] ^= 1;
    home.write(`registry/docker/registry/v2/blobs/sha256/${hex.slice(0, 2)}/${hex}/data`, corrupted);
    const { status, stderr } = oras("pull", pinned, "--output", home.at("corrupted"));
    assert.equal(status, 1);
    assert.match(stderr, /mismatched digest/);
  });
});
