// OpenCode 2.
import { COMMAND, failOpen, pick, skillFolder } from "../adapter.js";
import { setup as component, type Gate, gate, type Session, session } from "../core.js";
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
function gated(system: SystemPart[], standing: Gate.Standing): SystemPart[] {
  if (gate.isOpen(standing)) return system;
  const at = system.findIndex((part) => part.metadata?.experimental?.instructions);
  if (at < 0) throw new Error("the gate does not know this form of OpenCode's system prompt");
  const sources = system.flatMap(
    ({ text, metadata }, index) =>
      metadata?.experimental?.instructions ?? { key: index < at ? "base" : "plugin", text },
  );
  const kept = gate.filterContexts(
    standing,
    "opencode",
    sources.map(({ key }) => key),
  );
  return pick(sources, kept).map(({ text }) => ({ type: "text", text }));
}

export async function setup(ctx: Context): Promise<void> {
  // OpenCode 1 calls this too, with a smaller context.
  if (!ctx.session) return;
  const api = ctx.session;
  const known = new Map<string, SessionInfo>();
  // A server plugin has no toast. This shows in the session and starts no turn.
  const show = (sessionID: string, text: string) =>
    api.synthetic({ sessionID, text, description: text, resume: false });
  let current = "";
  const safely = failOpen((message) => void show(current, message).catch(() => console.error(message)));

  async function turn(sessionID: string, input: Session.Input, agent = ""): Promise<Session.Reply> {
    current = sessionID;
    if (known.size >= MOST_KNOWN) known.clear();
    const info = known.get(sessionID) ?? (await api.get({ sessionID }));
    known.set(sessionID, info);
    const memory = { tag: "file", val: { id: sessionID, parent: info.parentID ?? info.fork?.sessionID } } as const;
    const subagent = info.parentID ? agent : undefined;
    const reply = session.turn(
      { harness: "opencode", folder: info.location?.directory, memory, subagent, options: JSON.stringify(ctx.options) },
      input,
    );
    if (reply.notice) await show(sessionID, reply.notice);
    return reply;
  }

  const skills = safely(component.skills) ?? [];
  await ctx.skill.transform((editor) => {
    for (const { name, description, body } of skills)
      editor.add({ id: name, name, description, content: body, path: `${skillFolder(name)}/SKILL.md` });
  });

  await ctx.command.transform((editor) => {
    editor.add({
      ...COMMAND,
      execute: async ({ sessionID, prompt }) =>
        safely(async () => {
          const { command } = await turn(sessionID, { tag: "prompt", val: `/ponytail ${prompt.text}` });
          if (command?.task) await api.prompt({ sessionID, ...prompt, text: command.task });
        }),
    });
    for (const { name, description, body } of skills) {
      editor.add({
        name,
        description,
        execute: ({ sessionID, prompt }) =>
          api.prompt({ sessionID, ...prompt, text: `/${name} ${prompt.text}\n\n${body}` }),
      });
    }
  });

  await api.hook("fork", async ({ sessionID }) => void (await safely(() => turn(sessionID, { tag: "request" }))));
  await api.hook(
    "prompt",
    async ({ sessionID, prompt }) => void (await safely(() => turn(sessionID, { tag: "prompt", val: prompt.text }))),
  );

  await api.hook("context", async (request) =>
    safely(async () => {
      const { sessionID } = request;
      const { rules, gate: config } = await turn(sessionID, { tag: "request" }, request.agent);
      if (config) {
        await safely(async () => {
          const phase = gate.fold({}, (await api.context({ sessionID })).flatMap(events));
          request.system = gated(request.system, {
            config,
            phase,
            delegationDepth: known.get(sessionID)?.parentID ? 1 : 0,
          });
        });
      }
      if (rules) request.system.push({ type: "text", text: rules });
    }),
  );
}
