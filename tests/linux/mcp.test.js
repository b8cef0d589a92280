// The MCP server, with the official client and with bad messages.
import assert from "node:assert/strict";
import { createRequire } from "node:module";
import { join } from "node:path";
import { test } from "node:test";
import { Home } from "../rig/home.js";
import { wasmtimeRun } from "../rig/hosts.js";
import { assertRules } from "../rig/model.js";
import { bin, RUNNER, tool } from "../rig/tools.js";

const require = createRequire(join(tool("mcp-client"), "index.js"));
const { Client } = require("@modelcontextprotocol/client");
const { StdioClientTransport } = require("@modelcontextprotocol/client/stdio");

const SERVERS = {
  runner: () => [RUNNER, ["mcp"]],
  wasmtime: (home) => [bin("wasmtime"), [...wasmtimeRun(home), "mcp"]],
};

for (const [name, server] of Object.entries(SERVERS)) {
  for (const revision of ["2025-11-25", "2026-07-28"]) {
    test(`${name}, at ${revision}`, async (t) => {
      const home = new Home(t);
      home.write(".config/ponytail/config.json", { defaultMode: "lite" });
      home.write("project/a.py", "# ponytail: one lock; shard it");
      const [command, args] = server(home);
      // The first run compiles the component, which takes longer than the client waits.
      await home.run(command, args);
      const client = new Client(
        { name: "test", version: "0" },
        revision > "2026" ? { versionNegotiation: { mode: { pin: revision } } } : {},
      );
      await client.connect(new StdioClientTransport({ command, args, env: home.env, cwd: home.project }));
      t.after(() => client.close());
      assert.equal(client.getNegotiatedProtocolVersion(), revision);
      assertRules({ text: client.getInstructions() }, "lite");
      assert.equal((await client.listPrompts()).prompts.length, 6);
      assertRules(
        (await client.getPrompt({ name: "ponytail", arguments: { mode: "ultra" } })).messages[0].content,
        "ultra",
      );
      const call = (name, input) => client.callTool({ name: `ponytail_${name}`, arguments: input });
      assertRules((await call("instructions", {})).content[0], "lite");
      assert.equal((await call("instructions", { mode: "max" })).isError, true);
      assert.equal((await client.listTools()).tools.length, name === "runner" ? 3 : 1);
      if (name === "runner") assert.match((await call("debt", {})).content[0].text, /one lock/);
    });
  }

  test(`${name} answers a bad, huge or unknown message with an error, and goes on`, (t) => {
    const home = new Home(t);
    const request = (method, params) => JSON.stringify({ jsonrpc: "2.0", id: 1, method, params });
    const lines = [
      "{",
      "[".repeat(100_000),
      "[]",
      request("ping", "a".repeat(50 << 20)),
      request("dance"),
      request("tools/call", { name: 1 }),
      "",
      request("ping"),
    ];
    const [command, args] = server(home);
    const cap = name === "runner" ? [`--as=${400 << 20}`] : [];
    const { status, stdout } = home.runSync("prlimit", [...cap, "--cpu=120", command, ...args], {
      input: lines.join("\r\n"),
    });
    const codes = stdout
      .trimEnd()
      .split("\n")
      .map((line) => JSON.parse(line).error?.code);
    assert.deepEqual([status, codes], [0, [-32700, -32700, -32600, -32600, -32601, -32602, undefined]]);
  });
}
