// ponytail-wasm: the rules, commands, skills and gate for DeepSeek Harness.
// It writes nothing into the session log, since a log with our events would not resume without us.
import { COMMAND, failOpen } from "../adapter.js";
import { type Session as Ponytail, session as ponytail, rules, setup } from "../core.js";
import { guard, tell } from "./guard.js";
import type { Agent, Context, Session } from "./types.js";

export const name = "ponytail";
export const inject: string[] = [];

export function apply(ctx: Context, config?: unknown): void {
  const options = JSON.stringify(config ?? {});
  ponytail.checkOptions(options);
  const safely = failOpen((message) => tell(ctx, message));
  const latest = new WeakMap<Session, Ponytail.Reply>();
  /** A command's task comes back as a message, which the user did not type. */
  const forwarded = new Set<string | undefined>();

  function turn(session: Session, input: Ponytail.Input): Ponytail.Reply {
    const { cwd, parentSession, delegationDepth } = session.header ?? {};
    const memory = { tag: "file", val: { id: session.id, parent: parentSession } } as const;
    const reply = ponytail.turn(
      { harness: "dsh", folder: cwd, memory, subagent: delegationDepth ? "" : undefined, options },
      input,
    );
    latest.set(session, reply);
    return reply;
  }

  function command(agent: Agent, rawInput: string): string | undefined {
    if (!agent.session) return undefined;
    const { notice = "", command } = turn(agent.session, { tag: "prompt", val: `/ponytail ${rawInput}` });
    if (command?.task) {
      const id = crypto.randomUUID();
      forwarded.add(id);
      agent.followup({ id, role: "user", content: [{ type: "text", text: command.task }], source: { kind: "user" } });
    }
    return command?.status ? `${notice}\n${describeGate(agent.session)}` : notice;
  }

  const describeGate = guard(ctx, safely, (session) => (latest.get(session) ?? turn(session, { tag: "request" })).gate);

  // A fork takes its parent's level when it is first seen, so see it at once.
  ctx.on("agent/created", ({ agent: { session } }) => void safely(() => session && turn(session, { tag: "request" })));

  // Any later, and a typed command would miss its own request.
  ctx.on("agent/inbox/claimed", ({ agent: { session }, message: { id, source, content = "" } }) =>
    safely(() => {
      if (!session || source?.kind !== "user" || forwarded.delete(id)) return;
      const val = typeof content === "string" ? content : content.map((part) => part.text ?? "").join("\n");
      const { notice } = turn(session, { tag: "prompt", val });
      if (notice) tell(ctx, notice);
    }),
  );

  ctx.inject(["systemPrompt"], ({ systemPrompt }) => {
    // Through a variable, because `{{x}}` in a section's own text fails the turn.
    systemPrompt.variable(
      "ponytail_rules",
      ({ agent }) =>
        safely(() => (agent?.session ? turn(agent.session, { tag: "request" }).rules : rules.render().text)) ?? "",
    );
    systemPrompt.section({ name, order: 700, text: "{{ponytail_rules}}" });
  });

  ctx.inject(["commands"], ({ commands }) =>
    commands.register({
      ...COMMAND,
      input: { hint: "lite | full | ultra | off | status | default LEVEL" },
      handler({ agent, rawInput }) {
        const text = safely(() => command(agent, rawInput));
        return text === undefined ? { kind: "error", text: "ponytail failed; see the log" } : { kind: "success", text };
      },
    }),
  );

  ctx.inject(["skills"], ({ skills }) => {
    for (const { name, description, body } of setup.skills())
      skills.register({ name, description, source: "runtime", content: body });
  });
}
