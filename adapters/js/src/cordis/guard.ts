// Puts the gate on the two paths that all injection takes.
import { pick, type Safely } from "../adapter.js";
import { type Gate, gate } from "../core.js";
import { bearsOnPhase, fold, historyReader } from "./history.js";
import type { Agent, Context, Message, Session } from "./types.js";

/** `ctx.logger` never reaches the terminal. */
export function tell(ctx: Context, message: string): void {
  console.error(message);
  ctx.logger.warn(message);
}

const textOf = (value: unknown): string | undefined => (value == null ? undefined : String(value));

const outline = (message: Message, claimed = false): Gate.Message => ({
  id: textOf(message?.id),
  kind: textOf(message?.source?.kind),
  plugin: textOf(message?.source?.plugin),
  snapshot: message?.source?.form === "snapshot",
  claimed,
});

/** Returns a function that describes a session's gate. */
export function guard(
  ctx: Context,
  safely: Safely,
  configOf: (session: Session) => Gate.Config | undefined,
): (session: Session) => string {
  const phases = new WeakMap<Session, Gate.Phase>();
  const held = new WeakMap<Session, Message[]>();
  const outermost = new WeakMap<Session, { agent: Agent; undo: unknown[] }>();
  const readHistory = historyReader(ctx);
  let mounted = true;

  function standingOf(session: Session): Gate.Standing | undefined {
    const config = mounted ? configOf(session) : undefined;
    if (config && !phases.has(session)) phases.set(session, readHistory(session));
    return config && { config, phase: phases.get(session), delegationDepth: session.header?.delegationDepth ?? 0 };
  }

  function listen(target: Pick<Context, "on">, isMine: (session: Session) => boolean): unknown[] {
    const first = { prepend: true };
    const onAssemble = target.on(
      "system-prompt/assemble",
      async (_assembly, context, next) => {
        const assembly = await next();
        const session = context?.agent?.session;
        const filtered = safely(() => {
          const standing = session && isMine(session) && standingOf(session);
          if (!standing || !assembly.contexts) return assembly;
          const kept = gate.filterContexts(
            standing,
            "dsh",
            assembly.contexts.map((part) => String(part?.name)),
          );
          return kept.length === assembly.contexts.length
            ? assembly
            : { ...assembly, contexts: pick(assembly.contexts, kept) };
        });
        return filtered ?? assembly;
      },
      first,
    );

    const onStep = target.on(
      "agent/pre-step",
      async (step, next) => {
        // Copied first, because an inner listener may push onto the same array.
        const claimed = Array.isArray(step.messages) ? [...step.messages] : undefined;
        const decision = await next();
        const session = step.agent?.session;
        if (!session || !isMine(session) || decision?.kind === "reject" || !Array.isArray(decision?.messages))
          return decision;
        const { messages } = decision;
        const waiting = held.get(session) ?? [];
        const all = [...messages, ...waiting];
        const plan = safely(() => {
          const standing = standingOf(session);
          return (
            standing &&
            gate.filterStep(standing, {
              claimed: claimed?.map((message) => outline(message)),
              messages: messages.map((message) => outline(message, claimed?.includes(message))),
              held: waiting.map((message) => outline(message)),
            })
          );
        });
        held.set(session, plan ? pick(all, plan.hold) : []);
        const send = plan ? pick(all, plan.send) : all;
        return waiting.length === 0 && send.length === messages.length ? decision : { ...decision, messages: send };
      },
      first,
    );
    return [onAssemble, onStep];
  }

  // The latest listener to prepend is outermost, so this is done for each agent and again at each turn.
  function moveOutermost(agent: Agent): void {
    const { session, ctx: own } = agent;
    if (!session || !own) return;
    for (const undo of outermost.get(session)?.undo ?? []) if (typeof undo === "function") undo();
    outermost.delete(session);
    outermost.set(session, { agent, undo: listen(own, (other) => other === session) });
  }

  listen(ctx, (session) => !outermost.has(session));
  ctx.on("agent/created", ({ agent }) => safely(() => moveOutermost(agent)));
  ctx.on("session/event", (session, event) =>
    safely(() => {
      const agent = event?.type === "turn/start" && outermost.get(session)?.agent;
      if (agent) moveOutermost(agent);
      const phase = bearsOnPhase(event) && (phases.get(session) ?? standingOf(session)?.phase);
      if (!phase) return;
      // If the fold traps, the next request scans the history again.
      phases.delete(session);
      phases.set(session, fold(phase, [event]));
    }),
  );
  ctx.on("session/disposed", (session) => {
    for (const table of [phases, held, outermost]) table.delete(session);
  });
  // Listeners on an agent's context outlive this plugin.
  ctx.effect?.(() => () => {
    mounted = false;
  });

  const size = (message: Message): number => Buffer.byteLength(JSON.stringify(message?.content ?? ""));
  return (session) =>
    gate.describe(
      standingOf(session),
      (held.get(session) ?? []).map((message) => [outline(message).kind ?? "unknown", size(message)]),
    );
}
