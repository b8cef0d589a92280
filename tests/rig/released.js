// The command lines in tests/frozen.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ROOT } from "./tools.js";

export const RELEASES = ["1.0.0", "1.1.0"].map((version) =>
  JSON.parse(readFileSync(join(ROOT, `tests/frozen/commands-${version}.json`), "utf8")),
);

export function replay(calls, run) {
  for (const { args, stdin = "", env, status = 0, stdout = "", stderr = "" } of calls) {
    const result = run(args.split(" "), { input: typeof stdin === "string" ? stdin : JSON.stringify(stdin), env });
    assert.ok(
      result.status === status && result.stdout.includes(stdout) && result.stderr.includes(stderr),
      `${args}: ${result.status} ${result.stdout}${result.stderr}`,
    );
  }
}
