// A session's durable events, as the gate's phase.
import { bearsOnGate, type Gate, GateSession } from "../core.js";
import type { Context, Session, SessionEvent } from "./types.js";

const fold = (phase: Gate.Phase, events: Iterable<SessionEvent>): Gate.Phase =>
  Object.assign(new GateSession(), { phase }).feed(events).phase;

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
        return bearsOnGate(event?.type) ? JSON.parse(JSON.stringify(fold(phase, [event]))) : phase;
      };
      projections.register({ key, stateVersion: 1, stateSchema: { parse: (value) => value }, init: () => ({}), apply });
      registered = true;
    }
    return projections.stateOf(session, key);
  };
}
