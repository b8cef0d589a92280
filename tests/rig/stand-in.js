// A script in the place of Claude Code, which lists our plugin and fails while ~/broken exists.
import assert from "node:assert/strict";
import { Home } from "./home.js";

export const PLUGIN = ".local/share/ponytail/plugins/claude";

export function withClaude(t) {
  const home = new Home(t);
  home.write(
    "bin/claude",
    `#!/bin/sh\necho "$*" >>~/calls\necho '[{"id": "ponytail@ponytail-wasm"}]'\ntest ! -e ~/broken\n`,
    0o755,
  );
  home.env.PATH = `${home.at("bin")}:${home.env.PATH}`;
  return home;
}

export function assertFails({ status, stdout, stderr }, message) {
  assert.equal(status, 1);
  assert.match(stdout + stderr, message);
}

export function assertWorking(home) {
  JSON.parse(home.read(`${PLUGIN}/hooks/claude.json`));
  assert.match(home.runSync(home.at(`${PLUGIN}/bin/ponytail`), ["rules"]).stdout, /^PONYTAIL MODE ACTIVE/);
}
