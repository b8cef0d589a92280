// The Oh My Pi extension. Its subagents start with an empty history, so levels are kept in files.
import { basename } from "node:path";
import { COMMAND, failOpen } from "./adapter.js";
import { type Session, session, setup } from "./core.js";

interface Context {
  cwd: string;
  hasUI: boolean;
  ui: { notify(message: string, type: "info"): void; setStatus(key: string, text: string | undefined): void };
  sessionManager: {
    getSessionId(): string;
    getSessionFile(): string | undefined;
    getHeader(): { parentSession?: string } | null;
    getEntries(): { type: string; agent?: string }[];
  };
}

interface Omp {
  on(event: "session_start", listener: (event: unknown, ctx: Context) => void): void;
  on(
    event: "before_agent_start",
    listener: (
      event: { prompt: string; systemPrompt: string[] },
      ctx: Context,
    ) => { systemPrompt: string[] } | undefined,
  ): void;
  registerCommand(
    name: string,
    command: { description: string; handler(args: string, ctx: Context): Promise<void> },
  ): void;
  sendUserMessage(text: string): unknown;
}

/** The id of each session's file. A subagent names its parent by that, and runs in the same process. */
const ids = new Map<string | undefined, string>();

function scopeOf({ cwd, sessionManager: manager }: Context): Session.Scope {
  const [id, parentFile] = [manager.getSessionId(), manager.getHeader()?.parentSession];
  ids.set(manager.getSessionFile(), id);
  const parent = parentFile && (ids.get(parentFile) ?? basename(parentFile, ".jsonl").split("_").at(-1));
  const start = manager.getEntries().find(({ type }) => type === "session_init");
  return {
    harness: "omp",
    folder: cwd,
    memory: { tag: "file", val: { id, parent } },
    subagent: start && (start.agent ?? ""),
  };
}

export default function ponytail(omp: Omp): void {
  const safely = failOpen(console.error);
  /** A command's task comes back as a prompt, which the user did not type. */
  let forwarded: string | undefined;

  function turn(ctx: Context, input: Session.Input): Session.Reply {
    const reply = session.turn(scopeOf(ctx), input);
    if (reply.notice) ctx.hasUI ? ctx.ui.notify(reply.notice, "info") : console.error(reply.notice);
    if (ctx.hasUI) ctx.ui.setStatus(COMMAND.name, reply.badge || undefined);
    return reply;
  }

  for (const { name, description, body } of [{ ...COMMAND, body: "" }, ...(safely(setup.skills) ?? [])]) {
    omp.registerCommand(name, {
      description,
      handler: async (args, ctx) => {
        const task = safely(() => turn(ctx, { tag: "prompt", val: `/${name} ${args}` }).command?.task);
        forwarded = body ? `${body}\n\n${args}`.trim() : task;
        if (forwarded) await omp.sendUserMessage(forwarded);
      },
    });
  }
  omp.on("session_start", (_event, ctx) => void safely(() => turn(ctx, { tag: ctx.hasUI ? "start" : "request" })));
  omp.on("before_agent_start", ({ prompt, systemPrompt }, ctx) =>
    safely(() => {
      const { rules } = turn(ctx, prompt === forwarded ? { tag: "request" } : { tag: "prompt", val: prompt });
      return { systemPrompt: [...session.withoutBlock(scopeOf(ctx), systemPrompt), rules].filter(Boolean) };
    }),
  );
}
