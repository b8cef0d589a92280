// Puts the gate on the two paths that all injection takes.
import type { Safely } from "../adapter.js";
import { bearsOnGate, type Gate, GateSession, gate, session as ponytail } from "../core.js";
import { historyReader } from "./history.js";
import type { Agent, Context, Message, Session } from "./types.js";

/** `ctx.logger` never reaches the terminal. */
export function tell(ctx: Context, message: string): void {
  console.error(message);
  ctx.logger.warn(message);
}

interface Guarded {
  gate?: GateSession<Message>;
  /** The gate has had every event so far. */
  isCurrent?: boolean;
  outermost?: { agent: Agent; undo: unknown[] };
}

/** What is forgotten can be read again: the events from the log, and the held messages from their file. */
const MOST_SESSIONS = 1000;

/** Returns a function that describes a session's gate. */
export function guard(
  ctx: Context,
  safely: Safely,
  configOf: (session: Session) => Gate.Config | undefined,
): (session: Session) => string {
  // By id, since a harness may hand over a fresh object for the same session.
  const sessions = new Map<unknown, Guarded>();
  const keyOf = (session: Session): unknown => session.id ?? session;
  const readHistory = historyReader(ctx);
  let mounted = true;

  function guarded(session: Session): Guarded {
    const found = sessions.get(keyOf(session)) ?? {};
    sessions.delete(keyOf(session));
    if (sessions.size >= MOST_SESSIONS) forget(sessions.keys().next().value);
    sessions.set(keyOf(session), found);
    return found;
  }

  function forget(key: unknown): void {
    for (const undo of sessions.get(key)?.outermost?.undo ?? []) if (typeof undo === "function") undo();
    sessions.delete(key);
  }

  /** A gate that is off is still there, to deliver what it held. */
  function gateOf(session: Session): GateSession<Message> {
    const [it, config] = [guarded(session), mounted ? configOf(session) : undefined];
    it.gate ??= new GateSession({}, { saved: session.id ? ponytail.stash("dsh", session.id) : undefined });
    it.gate.config = config ?? { ...it.gate.config, enabled: false };
    it.gate.delegationDepth = session.header?.delegationDepth ?? 0;
    if (config && !it.isCurrent) it.gate.phase = readHistory(session);
    it.isCurrent = Boolean(config);
    return it.gate;
  }

  /** If the gate fails, or cannot save what it would hold, everything is sent. */
  function filterStep(session: Session, messages: Message[], claimed: Message[] | undefined): Message[] {
    let waiting = guarded(session).gate?.held ?? [];
    const send = safely(() => {
      const it = gateOf(session);
      waiting = it.held;
      const send = it.filterStep(messages, claimed);
      if (session.id && it.held.length > 0) ponytail.stash("dsh", session.id, it.save());
      return send;
    });
    const it = guarded(session).gate;
    if (it && !send) it.held = [];
    if (session.id && waiting.length > 0 && it?.held.length === 0) safely(() => ponytail.stash("dsh", session.id, ""));
    return send ?? [...messages, ...waiting];
  }

  function listen(target: Pick<Context, "on">, isMine: (session: Session) => boolean): unknown[] {
    const first = { prepend: true };
    const onAssemble = target.on(
      "system-prompt/assemble",
      async (_assembly, context, next) => {
        const assembly = await next();
        const [session, all] = [context?.agent?.session, assembly?.contexts];
        const contexts = safely(() => session && all && isMine(session) && gateOf(session).filterContexts(all, "dsh"));
        return !contexts || contexts.length === all?.length ? assembly : { ...assembly, contexts };
      },
      first,
    );
    const onStep = target.on(
      "agent/pre-step",
      async (step, next) => {
        // Copied first, because an inner listener may push onto the same array.
        const claimed = Array.isArray(step.messages) ? [...step.messages] : undefined;
        const decision = await next();
        const [session, all] = [step.agent?.session, decision?.messages];
        if (!session || !isMine(session) || decision?.kind === "reject" || !Array.isArray(all)) return decision;
        const messages = filterStep(session, all, claimed);
        return messages.length === all.length && messages.every((it, at) => it === all[at])
          ? decision
          : { ...decision, messages };
      },
      first,
    );
    return [onAssemble, onStep];
  }

  // The latest listener to prepend is outermost, so this is done for each agent and again at each turn.
  function moveOutermost(agent: Agent): void {
    const { session, ctx: own } = agent;
    if (!session || !own) return;
    const it = guarded(session);
    for (const undo of it.outermost?.undo ?? []) if (typeof undo === "function") undo();
    it.outermost = undefined;
    it.outermost = { agent, undo: listen(own, (other) => keyOf(other) === keyOf(session)) };
  }

  listen(ctx, (session) => !sessions.get(keyOf(session))?.outermost);
  ctx.on("agent/created", ({ agent }) => safely(() => moveOutermost(agent)));
  ctx.on("session/event", (session, event) =>
    safely(() => {
      const agent = event?.type === "turn/start" && guarded(session).outermost?.agent;
      if (agent) moveOutermost(agent);
      if (!bearsOnGate(event?.type)) return;
      const [it, current] = [guarded(session), gateOf(session)];
      // If this traps, the next request reads the history again.
      const { isCurrent } = it;
      it.isCurrent = false;
      current.feed([event]);
      it.isCurrent = isCurrent;
    }),
  );
  ctx.on("session/disposed", (session) => forget(keyOf(session)));
  // Listeners on an agent's context outlive this plugin.
  ctx.effect?.(() => () => {
    mounted = false;
  });
  return (session) => (configOf(session) ? gateOf(session).describe() : gate.describe(undefined, []));
}
