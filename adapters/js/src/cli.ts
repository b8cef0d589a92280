// The commands that work without the native runner, with its answers.
import { once } from "node:events";
import { createInterface } from "node:readline";
import { parseArgs } from "node:util";
import { gate, hook, mcp, type Rules, rules, version } from "./core.js";

const MOST_READ = (32 << 20) + 1;
const USAGE = `Usage: ponytail COMMAND

  rules [--level LEVEL] [--subagent]  Print the text that would be injected
  default [LEVEL]                     Show or set the level of new sessions
  hook HARNESS EVENT                  Answer the payload on stdin: session-start, prompt, subagent-start or compact
  statusline [HARNESS]                Print the badge of the session named on stdin
  gate                                Filter the step on stdin
  mcp                                 Serve the rules over MCP`;

/** Reads to the end of the input or of a JSON value. A harness's payload is not waited for. */
function input(isPayload: boolean): Promise<string> {
  return new Promise((resolve) => {
    const chunks: Buffer[] = [];
    let size = 0;
    const text = () => Buffer.concat(chunks, Math.min(size, MOST_READ)).toString();
    const finish = () => {
      for (const timer of timers) clearTimeout(timer);
      process.stdin.destroy();
      resolve(text());
    };
    const finishIfWhole = () => {
      try {
        JSON.parse(text().trim());
        finish();
      } catch {}
    };
    const timers = [
      setTimeout(finishIfWhole, 50),
      ...(isPayload ? [setTimeout(finish, 1000), setTimeout(finish, 3000)] : []),
    ];
    process.stdin.on("end", finish).on("error", finish);
    process.stdin.on("data", (chunk: Buffer) => {
      chunks.push(chunk);
      size += chunk.length;
      for (const timer of timers.slice(0, 2)) timer.refresh();
      if (size >= MOST_READ) finish();
    });
  });
}

/** A reader that has gone is no error, but a full disk is. */
async function print(text: string | undefined): Promise<void> {
  const error =
    text &&
    (await new Promise<NodeJS.ErrnoException | null | undefined>((done) => process.stdout.write(`${text}\n`, done)));
  if (error && error.code !== "EPIPE") throw new Error(`standard output: ${error.message}`);
}

async function report({ text, problems }: Rules.Report): Promise<void> {
  await print(text);
  if (problems.length > 0) throw new Error(problems.join("\nponytail: "));
}

async function perform([command, ...args]: string[], runner: string): Promise<void> {
  const needs = `needs the native runner: the package ${runner}, or \`cargo install ponytail-wasm\``;
  if (
    [command, ...args].some((word) => word === "--help" || word === "-h") ||
    command === "help" ||
    (!command && process.stdin.isTTY)
  ) {
    return print(`${USAGE}\n\nEvery other command ${needs}.`);
  }
  const word = () => parseArgs({ args, allowPositionals: true }).positionals[0];
  switch (command) {
    case undefined:
    case "hook":
      return print(hook.run(args, await input(true))).catch(() => {});
    case "--version":
    case "-V":
      return print(`ponytail ${version}`);
    case "rules":
      return report(
        rules.render(parseArgs({ args, options: { level: { type: "string" }, subagent: { type: "boolean" } } }).values),
      );
    case "default":
      return report(rules.defaultLevel({ level: word() }));
    case "statusline":
      return print(hook.statusLine(word() ?? "claude", await input(true), { color: !process.env.NO_COLOR }));
    case "gate":
      return print(gate.filterDocument(await input(false)));
    case "mcp":
      await once(
        createInterface(process.stdin).on("line", (line) => print(mcp.answer(line))),
        "close",
      );
      return;
    default:
      throw new Error(`\`${command}\` ${needs}.\n\n${USAGE}`);
  }
}

/** Returns the exit status. `runner` names the package that was not found. */
export async function run(words: string[], runner: string): Promise<number> {
  process.stdout.on("error", () => {});
  try {
    await perform(words, runner);
    return 0;
  } catch (error) {
    console.error(`ponytail: ${(error as Error).message}`);
    return 1;
  }
}
