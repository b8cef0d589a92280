// A scratch home with a project in it, and an environment that holds nothing of this machine's.
import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { RUNNER, tool } from "./tools.js";

export class Home {
  /** `t` is the test, which removes the home when it ends. */
  constructor(t, { tools = [], env = {}, name = "home" } = {}) {
    this.top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "ponytail-")));
    this.path = join(this.top, name);
    this.project = join(this.path, "project");
    this.children = new Set();
    this.beforeRemoval = [];
    for (const folder of [join(this.project, ".git"), join(this.top, "tmp")]) fs.mkdirSync(folder, { recursive: true });
    const PATH = [...tools.map((name) => join(tool(name), "bin")), "/usr/bin", "/bin"].join(":");
    this.env = { HOME: this.path, TMPDIR: join(this.top, "tmp"), PATH, LANG: "C.UTF-8", ...env };
    t?.after(() => this.remove());
  }

  async remove() {
    for (const step of this.beforeRemoval) step();
    await Promise.all([...this.children].map((child) => this.stop(child)));
    fs.rmSync(this.top, { recursive: true, force: true, maxRetries: 5 });
  }

  at = (path) => join(this.path, path);
  read = (path) => (fs.existsSync(this.at(path)) ? fs.readFileSync(this.at(path), "utf8") : null);

  /** Anything but text or bytes is written as JSON. */
  write(path, content, mode) {
    fs.mkdirSync(dirname(this.at(path)), { recursive: true });
    const raw = typeof content === "string" || content instanceof Uint8Array;
    fs.writeFileSync(this.at(path), raw ? content : JSON.stringify(content), { mode });
    return this.at(path);
  }

  age(path, days) {
    const then = Date.now() / 1000 - days * 86_400 - 60;
    fs.utimesSync(this.at(path), then, then);
  }

  runSync(program, args, { env, ...options } = {}) {
    const settings = {
      cwd: this.project,
      env: { ...this.env, ...env },
      encoding: "utf8",
      timeout: 120_000,
      maxBuffer: 1 << 27,
    };
    return spawnSync(program, args, { ...settings, ...options });
  }

  ponytail = (args, options) => this.runSync(RUNNER, args, options);

  /** The parsed answer, or null. Every hook must exit 0 in silence. */
  hook(harness, event, payload, options) {
    const input = typeof payload === "string" ? payload : JSON.stringify(payload);
    const { status, stdout, stderr } = this.ponytail(["hook", harness, event], { input, ...options });
    assert.deepEqual({ status, stderr }, { status: 0, stderr: "" });
    return stdout ? JSON.parse(stdout) : null;
  }

  /** In its own process group, so that `stop` also ends whatever it has started. */
  start(program, args, { env, ...options } = {}) {
    const child = spawn(program, args, {
      cwd: this.project,
      env: { ...this.env, PWD: this.project, ...env },
      detached: true,
      ...options,
    });
    child.printed = { stdout: "", stderr: "" };
    for (const name of ["stdout", "stderr"]) {
      child[name]?.setEncoding("utf8").on("data", (text) => {
        child.printed[name] += text;
      });
    }
    child.stdin?.on("error", () => {});
    child.ended = once(child, "close").then(([status]) => ({ status, ...child.printed }));
    this.children.add(child);
    return child;
  }

  async stop(child) {
    this.children.delete(child);
    try {
      process.kill(-child.pid, "SIGKILL");
    } catch {}
    await child.ended;
  }

  /** Runs to the end without blocking the recording model, and must succeed. */
  async run(program, args, { input = "", ...options } = {}) {
    const child = this.start(program, args, { timeout: 240_000, ...options });
    child.stdin.end(input);
    const result = await child.ended;
    assert.equal(result.status, 0, `${program} ${args.join(" ")}\n${result.stdout}\n${result.stderr}`);
    return result;
  }
}

export async function until(check, describe = () => String(check)) {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; ) {
    const result = await check();
    if (result) return result;
    await new Promise((resolve) => setTimeout(resolve, 100));
  }
  assert.fail(`gave up waiting for ${describe()}`);
}
