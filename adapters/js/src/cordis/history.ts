// A session's durable events, as the gate's phase.
import { type Gate, gate } from "../core.js";
import type { Context, Session, SessionEvent } from "./types.js";

const SIGNALS = new Map<string, Gate.Signal>([
  ["tool/call", "tool-call"],
  ["assistant/message", "assistant-message"],
  ["compaction/end", "compaction"],
]);

export const bearsOnPhase = (event: SessionEvent): boolean => SIGNALS.has(event?.type);

export function fold(phase: Gate.Phase, events: Iterable<SessionEvent>): Gate.Phase {
  const signals: Gate.Event[] = [];
  for (const event of events) {
    const signal = SIGNALS.get(event?.type);
    if (!signal) continue;
    const failed = signal === "compaction" && event.data?.error != null;
    signals.push({
      signal: failed ? "failed-compaction" : signal,
      seq: Number.isFinite(event.seq) ? event.seq : undefined,
    });
    // Batches die young, which spares the garbage collector.
    if (signals.length === 1000) phase = gate.fold(phase, signals.splice(0));
  }
  return signals.length > 0 ? gate.fold(phase, signals) : phase;
}

let readers = 0;

/** Reads a session's stored history, which the harness does not replay to listeners. */
export function historyReader(ctx: Context): (session: Session) => Gate.Phase {
  const key = `ponytailGate${readers++}`;
  let registered = false;
  return (session) => {
    // The log goes to the component in batches. A projection takes one call an event, so it comes last.
    const events = session.snapshotEvents?.() ?? session.events;
    const projections = events ? undefined : ctx.get?.("sessionProjections");
    if (!projections) return fold({}, events ?? []);
    if (!registered) {
      const apply = (phase: Gate.Phase, event: SessionEvent) => {
        // The harness stores this state, and refuses fields that are undefined.
        return bearsOnPhase(event) ? JSON.parse(JSON.stringify(fold(phase, [event]))) : phase;
      };
      projections.register({ key, stateVersion: 1, stateSchema: { parse: (value) => value }, init: () => ({}), apply });
      registered = true;
    }
    return projections.stateOf(session, key);
  };
}
