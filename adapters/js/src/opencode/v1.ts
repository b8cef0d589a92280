// OpenCode 1. A command costs a model call here: the only way to skip it is to throw, which fails the request.
import { COMMAND, failOpen, skillFolder } from "../adapter.js";
import { type Gate, GateSession, type Session, session, setup } from "../core.js";
import type { Hooks, Input, Message, SessionInfo } from "./v1-types.js";

/** In main and subagent prompts, all that is injected follows this line. */
const MODEL_LINE = "\nYou are powered by the model named ";
/** After that comes the request for structured output, if any, and last the caller's own text. */
const STRUCTURED = "\nIMPORTANT: The user has requested structured output.";
/** The system hook is not told what a request is for, so side requests are known by their openings. */
const SIDE_PROMPTS = ["You are a title generator", "You are a context summarization agent", "Summarize what was done"];

function events({ info, parts }: Message): Gate.Event[] {
  if (info.role !== "assistant" || !info.finish) return [];
  const seq = info.time?.created;
  if (info.summary === true) return [{ signal: info.error ? "failed-compaction" : "compaction", seq }];
  const answered: Gate.Event = { signal: "assistant-message", seq };
  return parts.some((part) => part.type === "tool") ? [answered, { signal: "tool-call", seq }] : [answered];
}

function gated(system: string[], gate: GateSession, callers = ""): string[] {
  if (gate.isOpen) return system;
  const [prompt = "", ...others] = system;
  const start = prompt.indexOf(MODEL_LINE);
  if (start < 0) throw new Error("the gate does not know this form of OpenCode's system prompt");
  const tails = [prompt.lastIndexOf(STRUCTURED), callers ? prompt.lastIndexOf(`\n${callers}`) : -1];
  const end = Math.min(prompt.length, ...tails.filter((at) => at > start));
  const parts = [
    { name: "base", text: prompt.slice(0, start) },
    { name: "context", text: prompt.slice(start, end) },
    { name: "caller", text: prompt.slice(end) },
    ...others.map((text) => ({ name: "context", text: `\n${text}` })),
  ];
  return [
    gate
      .filterContexts(parts, "opencode")
      .map(({ text }) => text)
      .join(""),
  ];
}

export async function server({ client, directory }: Input, options?: object): Promise<Hooks> {
  const toast = (message: string, variant = "info") =>
    void client.tui.showToast({ body: { message, variant } }).catch(() => {});
  const safely = failOpen((message) => toast(message, "warning"));
  const sidePrompts = [...SIDE_PROMPTS];
  const known = new Map<
    string,
    { info: SessionInfo; typed?: string; agent?: string; history?: Gate.Event[]; callers?: string }
  >();

  async function lookUp(id: string) {
    const entry = known.get(id) ?? { info: (await client.session.get({ path: { id }, throwOnError: true })).data };
    known.set(id, entry);
    return entry;
  }

  async function scopeOf(id: string): Promise<Session.Scope> {
    const own = await lookUp(id);
    let root = own;
    while (root.info.parentID) root = await lookUp(root.info.parentID);
    // Metadata survives a restart and is copied to forks.
    const memory = { tag: "stored", val: String(root.info.metadata?.ponytail ?? "") } as const;
    const subagent = root === own ? undefined : (own.agent ?? "");
    return { harness: "opencode", folder: directory, memory, subagent, options: JSON.stringify(options) };
  }

  async function turn(id: string, input: Session.Input): Promise<Session.Reply> {
    const [own, reply] = [await lookUp(id), session.turn(await scopeOf(id), input)];
    if (reply.store) {
      const { metadata } = (await client.session.get({ path: { id }, throwOnError: true })).data;
      const body = { metadata: { ...metadata, ponytail: reply.store } };
      await client.session.update({ path: { id }, body, throwOnError: true });
      own.info = { ...own.info, ...body };
    }
    return reply;
  }

  return {
    config: async (config) =>
      safely(() => {
        config.command = {
          [COMMAND.name]: { description: COMMAND.description, template: "/ponytail $ARGUMENTS" },
          // Kilo makes no commands of a plugin's skills.
          ...Object.fromEntries(
            setup
              .skills()
              .map(({ name, description, body }) => [name, { description, template: `${body}\n\n$ARGUMENTS` }]),
          ),
          ...config.command,
        };
        config.skills = {
          ...config.skills,
          paths: [...(config.skills?.paths ?? []), ...setup.skills().map(({ name }) => skillFolder(name))],
        };
        sidePrompts.push(...["title", "compaction", "summary"].flatMap((name) => config.agent?.[name]?.prompt || []));
      }),

    // `chat.message` follows, but sees only what the command expanded to.
    "command.execute.before": async (call) =>
      safely(async () => {
        (await lookUp(call.sessionID)).typed = `/${call.command} ${call.arguments}`;
      }),

    "chat.message": async ({ sessionID, agent }, { parts }) =>
      safely(async () => {
        const part = parts.find((part) => part.type === "text" && !part.synthetic);
        const entry = await lookUp(sessionID);
        const typed = entry.typed ?? part?.text;
        Object.assign(entry, { typed: undefined, agent });
        if (typed === undefined) return;
        const { notice, command } = await turn(sessionID, { tag: "prompt", val: typed });
        if (notice) toast(notice);
        if (notice && command && part) part.text += `\n\n${notice}`;
      }),

    "experimental.chat.messages.transform": async (_input, { messages }) =>
      safely(async () => {
        const callers = messages.findLast(({ info }) => info.role === "user")?.info.system;
        if (messages[0])
          Object.assign(await lookUp(messages[0].info.sessionID), { history: messages.flatMap(events), callers });
      }),

    "experimental.chat.system.transform": async ({ sessionID }, { system }) =>
      safely(async () => {
        if (!sessionID || sidePrompts.some((opening) => system[0]?.startsWith(opening))) return;
        const { rules, gate: config } = await turn(sessionID, { tag: "request" });
        const { info, history, callers } = await lookUp(sessionID);
        const whole = session.withoutBlock(await scopeOf(sessionID), system);
        const gate = () => new GateSession(config, { delegationDepth: info.parentID ? 1 : 0 }).feed(history ?? []);
        const [prompt, ...others] = (config && history && safely(() => gated(whole, gate(), callers))) ?? whole;
        // Edited in place, as a new array is ignored. A pushed entry would be a second system message.
        system.splice(0, system.length, [prompt, rules].filter(Boolean).join("\n\n"), ...others);
      }),

    event: async ({ event }) => {
      // Forgetting an idle session bounds memory, and picks up what another process has changed.
      if (event.type === "session.idle" || event.type === "session.deleted")
        known.delete(event.properties?.sessionID ?? event.properties?.info?.id ?? "");
    },
  };
}
