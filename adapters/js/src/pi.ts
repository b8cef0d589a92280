// The pi extension.
import { COMMAND, failOpen } from "./adapter.js";
import { type Gate, GateSession, type Session, session, setup } from "./core.js";
import type { Context, Entry, Message, Pi, PromptOptions } from "./pi-types.js";

const KEY = "ponytail";
const OUR_SECTION = /\s*<ponytail>\n[\s\S]*?\n<\/ponytail>/g;
const section = (rules: string): string => `<${KEY}>\n${rules}\n</${KEY}>`;

type Section = { name: string; text: string | null };

function events({ type, message }: Entry): Gate.Event[] {
  if (type === "compaction") return [{ signal: "compaction" }];
  if (message?.role !== "assistant" || message.stopReason === "error" || !Array.isArray(message.content)) return [];
  return [
    { signal: "assistant-message" },
    ...(message.content.some((part) => part.type === "toolCall") ? [{ signal: "tool-call" } as const] : []),
  ];
}

/** Some models get a changed section as a later system message, which leaves the old rules at the head. */
function withOneCopy(messages: Message[], rules: string): Message[] {
  const head = messages.find((message) => message.sections);
  return messages.flatMap((message) => {
    if (!message.sections || (message !== head && !(KEY in message.sections))) return message;
    const { [KEY]: _, ...sections } = message.sections;
    if (message === head && rules) sections[KEY] = section(rules);
    const isEmpty =
      Object.keys(sections).length === 0 && !message.content && !message.toolsAdded && !message.toolsRemoved;
    return isEmpty ? [] : { ...message, sections };
  });
}

/** `change` gets the sections of each system message, by name. */
function withSections(messages: Message[], change: (sections: Section[]) => Section[]): Message[] {
  return messages.map((message) => {
    if (!message.sections) return message;
    const sections = change(Object.entries(message.sections).map(([name, text]) => ({ name, text })));
    return { ...message, sections: Object.fromEntries(sections.map(({ name, text }) => [name, text])) };
  });
}

/** What is left out stays in pi's history, so it comes back without being held. */
function gated(messages: Message[], gate: GateSession<{ message: Message; source: object }>): Message[] {
  if (gate.isOpen) return messages;
  if (!messages.some((message) => message.sections))
    throw new Error("the gate does not know this form of pi's system prompt");
  const all = messages.map((message) => ({ message, source: { kind: message.customType, form: "snapshot" } }));
  const sent = gate.filterStep(
    all,
    all.filter(({ message }) => message.role !== "custom"),
  );
  return withSections(
    sent.map(({ message }) => message),
    (sections) => gate.filterContexts(sections, "pi"),
  );
}

export default function ponytail(pi: Pi): void {
  let ui: Context["ui"] | undefined;
  let options: PromptOptions | undefined;
  const show = (ctx: Context, message: string) => (ctx.hasUI ? ctx.ui.notify(message, "info") : console.error(message));
  const safely = failOpen((message) => (ui ? ui.notify(message, "warning") : console.error(message)));

  function scopeOf(ctx: Context): Session.Scope {
    // Read from the branch each time, so that the level follows a move in the session's tree.
    const stored = ctx.sessionManager.getBranch().findLast((entry) => entry.customType === KEY)?.data?.state;
    return { harness: "pi", folder: ctx.cwd, memory: { tag: "stored", val: String(stored ?? "") } };
  }

  function turn(ctx: Context, input: Session.Input): Session.Reply {
    ui = ctx.hasUI ? ctx.ui : undefined;
    const reply = session.turn(scopeOf(ctx), input);
    if (reply.store) pi.appendEntry(KEY, { state: reply.store });
    if (reply.notice) show(ctx, reply.notice);
    ui?.setStatus(KEY, reply.badge || undefined);
    return reply;
  }

  const send = (text: string) => pi.sendUserMessage(text, { expandPromptTemplates: true, deliverAs: "followUp" });

  pi.registerCommand(COMMAND.name, {
    description: COMMAND.description,
    handler: async (args, ctx) =>
      safely(async () => {
        const task = turn(ctx, { tag: "prompt", val: `/ponytail ${args}` }).command?.task;
        if (task) await send(task);
      }),
  });
  for (const { name, description } of safely(setup.skills) ?? []) {
    pi.registerCommand(name, {
      description,
      handler: async (args, ctx) => {
        safely(() => turn(ctx, { tag: "prompt", val: `/${name} ${args}` }));
        await send(`/skill:${name} ${args}`);
      },
    });
  }

  pi.on("session_start", (_event, ctx) => void safely(() => turn(ctx, { tag: ctx.hasUI ? "start" : "request" })));
  pi.on("session_tree", (_event, ctx) => void safely(() => turn(ctx, { tag: "request" })));
  pi.on("input", ({ text, source }, ctx) =>
    safely(() => {
      const command = source === "extension" ? undefined : turn(ctx, { tag: "prompt", val: text }).command;
      return command && command.task === undefined ? { action: "handled" } : undefined;
    }),
  );
  // A section, because returning a whole prompt would defeat the gate.
  pi.on("before_agent_start", ({ systemPromptOptions }, ctx) =>
    safely(() => {
      const { rules } = turn(ctx, { tag: "request" });
      options = systemPromptOptions;
      if (rules) systemPromptOptions.sections[KEY] = rules;
    }),
  );
  pi.on("context_with_system", (event, ctx) =>
    safely(() => {
      const { rules, gate: config } = turn(ctx, { tag: "request" });
      const scope = scopeOf(ctx);
      // Another extension has returned a whole prompt, which pi puts in place of all sections after this event.
      if (options?.forceSystemPrompt !== undefined) {
        const [theirs] = session.withoutBlock(scope, [options.forceSystemPrompt.replace(OUR_SECTION, "")]);
        options.forceSystemPrompt = rules ? `${theirs}\n\n${section(rules)}` : theirs;
      }
      const messages = withSections(withOneCopy(event.messages, rules), (sections) => {
        const texts = session.withoutBlock(
          scope,
          sections.map(({ text }) => text ?? ""),
        );
        return sections.map(({ name, text }, at) => ({ name, text: text && (texts[at] ?? text) }));
      });
      const filter = () =>
        gated(messages, new GateSession<never>(config).feed(ctx.sessionManager.getBranch().flatMap(events)));
      return { messages: (config && safely(filter)) ?? messages };
    }),
  );
}
