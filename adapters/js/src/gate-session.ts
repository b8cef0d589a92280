// One session's gate, for a harness of any shape.
import { call, type gate as Gate } from "./component.js";

/** An event of DeepSeek Harness's log, or the gate's own form of one. */
export type GateEvent = { type: string; seq?: number; data?: { error?: unknown } } | Gate.Event;

/** Only these fields are read. The rest of a message stays in your hands. */
export interface GateMessage {
  id?: unknown;
  content?: unknown;
  source?: { kind?: unknown; plugin?: unknown; form?: unknown };
}

const pick = <T>(list: readonly T[], positions: Iterable<number>): T[] => Array.from(positions, (at) => list[at] as T);

const textOf = (value: unknown): string | undefined => (value == null ? undefined : String(value));

const outline = (message: GateMessage, claimed = false): Gate.Message => ({
  id: textOf(message?.id),
  kind: textOf(message?.source?.kind),
  plugin: textOf(message?.source?.plugin),
  snapshot: message?.source?.form === "snapshot",
  claimed,
});

export const configure = (config?: unknown): Gate.Config =>
  call(({ gate }) =>
    gate.configure(JSON.stringify(config, (_, value) => (typeof value === "function" ? "a function" : value))),
  );

let loggedTypes: Set<string> | undefined;

/** Whether an event of this type can open or shut a gate. */
export function bearsOnGate(type: string): boolean {
  loggedTypes ??= new Set(call(({ gate }) => gate.loggedTypes()));
  return loggedTypes.has(type);
}

export class GateSession<M extends GateMessage = GateMessage> {
  config: Gate.Config;
  delegationDepth: number;
  phase: Gate.Phase = {};
  /** The messages that wait for the gate to open. */
  held: M[] = [];

  /** `config` has the keys of the `gate` setting, and a bad one throws. `saved` is from `save`. */
  constructor(config?: unknown, { delegationDepth = 0, saved }: { delegationDepth?: number; saved?: string } = {}) {
    [this.config, this.delegationDepth] = [configure(config), delegationDepth];
    if (saved) ({ phase: this.phase = {}, held: this.held = [] } = JSON.parse(saved));
  }

  get #standing(): Gate.Standing {
    return { config: this.config, phase: this.phase, delegationDepth: this.delegationDepth };
  }

  get isOpen(): boolean {
    return call(({ gate }) => gate.isOpen(this.#standing));
  }

  /** Takes the session's events, old or new, in batches of any size. */
  feed(events: Iterable<GateEvent>): this {
    const [logged, signals]: [Gate.Logged[], Gate.Event[]] = [[], []];
    const flush = () => {
      if (logged.length > 0) this.phase = call(({ gate }) => gate.foldLog(this.phase, logged.splice(0)));
      if (signals.length > 0) this.phase = call(({ gate }) => gate.fold(this.phase, signals.splice(0)));
    };
    for (const event of events) {
      const seq = Number.isFinite(event?.seq) ? event.seq : undefined;
      if (event && "signal" in event) {
        if (logged.length > 0) flush();
        signals.push({ signal: event.signal, seq });
      } else if (bearsOnGate(event?.type)) {
        if (signals.length > 0) flush();
        logged.push({ type: event.type, seq, failed: event.data?.error != null });
      }
      // Batches die young, which spares the garbage collector.
      if (logged.length + signals.length === 1000) flush();
    }
    flush();
    return this;
  }

  /** The parts of the system prompt to send. Name a `harness` whose own instructions are among them. */
  filterContexts<C extends { name?: string }>(contexts: C[], harness = ""): C[] {
    const names = contexts.map((part) => String(part?.name));
    return pick(
      contexts,
      call(({ gate }) => gate.filterContexts(this.#standing, harness, names)),
    );
  }

  /** The messages to send, with any that were held. `claimed` are those that the user sent for this step. */
  filterStep(messages: M[], claimed: M[] | undefined): M[] {
    const { send, hold } = call(({ gate }) =>
      gate.filterStep(this.#standing, {
        claimed: claimed?.map((message) => outline(message)),
        messages: messages.map((message) => outline(message, claimed?.includes(message))),
        held: this.held.map((message) => outline(message)),
      }),
    );
    const all = [...messages, ...this.held];
    this.held = pick(all, hold);
    return pick(all, send);
  }

  /** A line for the user. */
  describe(): string {
    const size = (message: M) => Buffer.byteLength(JSON.stringify(message?.content ?? ""));
    return call(({ gate }) =>
      gate.describe(
        this.#standing,
        this.held.map((it) => [outline(it).kind ?? "unknown", size(it)]),
      ),
    );
  }

  /** JSON, with the held messages in it. */
  save(): string {
    return JSON.stringify({ phase: this.phase, held: this.held });
  }
}
