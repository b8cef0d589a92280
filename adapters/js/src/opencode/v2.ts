// OpenCode 2.
import { COMMAND, failOpen, type Safely, skillFolder } from "../adapter.js";
import { setup as component, type Gate, GateSession, type Session, session } from "../core.js";
import type { Context, Entry, SessionInfo, SystemPart } from "./v2-types.js";

const MOST_KNOWN = 1000;

function events({ type, status, content }: Entry): Gate.Event[] {
  if (type === "compaction") return [{ signal: status === "completed" ? "compaction" : "failed-compaction" }];
  if (type !== "assistant" || !content?.length) return [];
  return [
    { signal: "assistant-message" },
    ...(content.some((part) => part.type === "tool") ? [{ signal: "tool-call" } as const] : []),
  ];
}

/** One part lists its sources. Those before it are the base prompt, and those after it are other plugins'. */
function gated(system: SystemPart[], gate: GateSession): SystemPart[] {
  if (gate.isOpen) return system;
  const at = system.findIndex((part) => part.metadata?.experimental?.instructions);
  if (at < 0) throw new Error("the gate does not know this form of OpenCode's system prompt");
  const sources = system.flatMap(
    ({ text, metadata }, index) =>
      metadata?.experimental?.instructions ?? { key: index < at ? "base" : "plugin", text },
  );
  const named = sources.map(({ key, text }) => ({ name: key, text }));
  return gate.filterContexts(named, "opencode").map(({ text }) => ({ type: "text", text }));
}

/** The request may be built from a part's text, or from the sources that it lists. */
function withoutBlock(system: SystemPart[], scope: Session.Scope): SystemPart[] {
  const clean = <T extends { text: string }>(parts: T[]): T[] =>
    session
      .withoutBlock(
        scope,
        parts.map(({ text }) => text),
      )
      .map((text, at) => ({ ...(parts[at] as T), text }));
  return clean(system).map((part) => {
    const { metadata } = part;
    const instructions = metadata?.experimental?.instructions;
    return instructions
      ? {
          ...part,
          metadata: { ...metadata, experimental: { ...metadata.experimental, instructions: clean(instructions) } },
        }
      : part;
  });
}

export async function setup(ctx: Context): Promise<void> {
  // OpenCode 1 calls this too, with a smaller context.
  if (!ctx.session) return;
  const api = ctx.session;
  const known = new Map<string, SessionInfo>();
  // A server plugin has no toast. This shows in the session and starts no turn.
  const show = (sessionID: string, text: string) =>
    api.synthetic({ sessionID, text, description: text, resume: false });
  const reporters = new Map<string, Safely>();
  /** A fault is shown in the session that it happened in. */
  function safelyIn(sessionID: string): Safely {
    const report = (message: string) => void show(sessionID, message).catch(() => console.error(message));
    return reporters.set(sessionID, reporters.get(sessionID) ?? failOpen(report)).get(sessionID) as Safely;
  }
  /** A command's task comes back as a prompt, which the user did not type. */
  const forwarded = new Map<string, string>();

  async function scopeOf(sessionID: string, agent = ""): Promise<Session.Scope> {
    if (known.size >= MOST_KNOWN) for (const table of [known, reporters]) table.clear();
    const info = known.get(sessionID) ?? (await api.get({ sessionID }));
    known.set(sessionID, info);
    const memory = { tag: "file", val: { id: sessionID, parent: info.parentID ?? info.fork?.sessionID } } as const;
    const subagent = info.parentID ? agent : undefined;
    return {
      harness: "opencode",
      folder: info.location?.directory,
      memory,
      subagent,
      options: JSON.stringify(ctx.options),
    };
  }

  async function turn(sessionID: string, input: Session.Input, agent?: string): Promise<Session.Reply> {
    const reply = session.turn(await scopeOf(sessionID, agent), input);
    if (reply.notice) await show(sessionID, reply.notice);
    return reply;
  }

  const skills = failOpen(console.error)(component.skills) ?? [];
  await ctx.skill.transform((editor) => {
    for (const { name, description, body } of skills)
      editor.add({ id: name, name, description, content: body, path: `${skillFolder(name)}/SKILL.md` });
  });

  await ctx.command.transform((editor) => {
    editor.add({
      ...COMMAND,
      execute: async ({ sessionID, prompt, delivery }) =>
        safelyIn(sessionID)(async () => {
          const task = (await turn(sessionID, { tag: "prompt", val: `/ponytail ${prompt.text}` })).command?.task;
          if (!task) return;
          forwarded.set(sessionID, task);
          await api.prompt({ sessionID, ...prompt, text: task, delivery });
        }),
    });
    for (const { name, description, body } of skills) {
      editor.add({
        name,
        description,
        execute: ({ sessionID, prompt, delivery }) =>
          api.prompt({ sessionID, ...prompt, text: `/${name} ${prompt.text}\n\n${body}`, delivery }),
      });
    }
  });

  await api.hook(
    "fork",
    async ({ sessionID }) => void (await safelyIn(sessionID)(() => turn(sessionID, { tag: "request" }))),
  );
  await api.hook("prompt", async ({ sessionID, prompt }) => {
    if (forwarded.get(sessionID) === prompt.text) forwarded.delete(sessionID);
    else await safelyIn(sessionID)(() => turn(sessionID, { tag: "prompt", val: prompt.text }));
  });

  await api.hook("context", async (request) => {
    const { sessionID, agent } = request;
    const safely = safelyIn(sessionID);
    await safely(async () => {
      const { rules, gate: config } = await turn(sessionID, { tag: "request" }, agent);
      request.system = withoutBlock(request.system, await scopeOf(sessionID, agent));
      if (config) {
        await safely(async () => {
          const gate = new GateSession(config, { delegationDepth: known.get(sessionID)?.parentID ? 1 : 0 });
          request.system = gated(request.system, gate.feed((await api.context({ sessionID })).flatMap(events)));
        });
      }
      if (rules) request.system.push({ type: "text", text: rules });
    });
  });
}
