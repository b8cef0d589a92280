// ponytail-wasm/core: the component's interfaces, with their file I/O done. The contracts are in wit/.
// An error of the component's own is a TypeError. Any other is a fault, after which calls work again.
import {
  call,
  type gate as Gate,
  type observe as Observe,
  type rules as Rules,
  type scan as Scan,
  type session as Session,
  type setup as Setup,
} from "./component.js";
import { drive, type Place } from "./drive.js";
import { configure } from "./gate-session.js";
import { sight } from "./looks.js";
import { homeOf, isPlain, Roots, reason } from "./roots.js";

export { bearsOnGate, type GateEvent, type GateMessage, GateSession } from "./gate-session.js";
export type { Gate, Place, Rules, Scan, Session, Setup };

function unwrap<T>(result: { tag: "ok"; val: T } | { tag: "err"; val: string }): T {
  if (result.tag === "err") throw new TypeError(result.val);
  return result.val;
}

declare const DIGEST: string;
/** The digest of the ponytail.wasm that this package runs, which the build fills in. */
export const digest: string = DIGEST;
declare const VERSION: string;
export const version: string = VERSION;

export const rules = {
  render: (options: Place & { level?: string; subagent?: boolean } = {}): Rules.Report =>
    drive(options, undefined, ({ rules }, context) => rules.render(context, options.level, options.subagent ?? false)),

  defaultLevel: (options: Place & { level?: string } = {}): Rules.Report =>
    drive(options, undefined, ({ rules }, context) => rules.defaultLevel(context, options.level)),
};

const MOST_LOOKS = 64;

function receive(words: string[], payload: string, { env = process.env }: Place): Observe.Arrival {
  return call(({ observe }) => {
    const variables = observe.variables().map((name): [string, string] => [name, env[name] ?? ""]);
    return observe.receive({ arguments: words, variables, home: homeOf(env) }, payload);
  });
}

export const hook = {
  /** One line of the harness's JSON, or "". Never throws: a fault is kept for `ponytail doctor`. */
  answer: (harness: string, event: string, payload: string, place: Place = {}): string =>
    hook.run([harness, event], payload, place),

  /** The same, given the words after `ponytail hook`. */
  run(words: string[], payload: string, place: Place = {}): string {
    try {
      const [arrival, seen] = [receive(words, payload, place), [] as Observe.Sight[]];
      return drive(place, arrival.folder, ({ observe }, context) => {
        while (seen.length <= MOST_LOOKS) {
          const [effects, looks, text] = observe.respond(context, arrival, seen);
          seen.push(...looks.slice(0, MOST_LOOKS).map(sight));
          if (looks.length === 0 || effects.reads.length > 0) return [effects, text];
        }
        throw new Error(`the component asked for more than ${MOST_LOOKS} looks`);
      });
    } catch (error) {
      const location = { root: "state", name: `${words[0] ?? ""}.error` } as const;
      if (isPlain(location.name))
        new Roots(place.env ?? process.env, ".").write({ location, text: `${words[1]}: ${reason(error)}` });
      return "";
    }
  },

  statusLine: (harness: string, payload: string, options: Place & { color?: boolean } = {}): string =>
    unwrap(
      drive(options, receive([harness], "", options).folder, ({ hook }, context) =>
        hook.statusLine(context, harness, payload, options.color ?? false),
      ),
    ),
};

export const session = {
  turn: (scope: Session.Scope, input: Session.Input, place: Place = {}): Session.Reply =>
    drive(place, undefined, ({ session }, context) => session.turn(context, scope, input)),

  /** The parts of a system prompt without any block from `ponytail export`. */
  withoutBlock: (scope: Session.Scope, parts: string[], place: Place = {}): string[] =>
    drive(place, undefined, ({ session }, context) => session.withoutBlock(context, scope, parts)),

  relay: (notice: string): string => call(({ session }) => session.relay(notice)),

  /** Saves a text for a session, or with none returns the last one. An empty text removes it. */
  stash: (harness: string, id: string, text?: string, place: Place = {}): string =>
    unwrap(drive(place, undefined, ({ session }, context) => session.stash(context, harness, id, text))),

  isCommand: (prompt: string): boolean => call(({ session }) => session.isCommand(prompt)),

  /** Throws if `options` is no good as `scope.options`. */
  checkOptions(options: string): void {
    const problem = call(({ session }) => session.checkOptions(options));
    if (problem) throw new TypeError(problem);
  },
};

export const gate = {
  configure,
  fold: (phase: Gate.Phase, events: Gate.Event[]): Gate.Phase => call(({ gate }) => gate.fold(phase, events)),
  isOpen: (standing: Gate.Standing): boolean => call(({ gate }) => gate.isOpen(standing)),
  filterContexts: (standing: Gate.Standing, harness: string, names: string[]): number[] => [
    ...call(({ gate }) => gate.filterContexts(standing, harness, names)),
  ],
  filterStep(standing: Gate.Standing, step: Gate.Step): { send: number[]; hold: number[] } {
    const { send, hold } = call(({ gate }) => gate.filterStep(standing, step));
    return { send: [...send], hold: [...hold] };
  },
  describe: (standing: Gate.Standing | undefined, held: [kind: string, bytes: number][]): string =>
    call(({ gate }) => gate.describe(standing, held)),
  filterDocument: (json: string): string => call(({ gate }) => gate.filterDocument(json)),
};

export const setup = {
  skills: (): Setup.Skill[] => call(({ setup }) => setup.skills()),
  ruleFiles: (folder: string, target: string, options: Place & { level?: string } = {}): Setup.RuleFile[] =>
    unwrap(drive(options, undefined, ({ setup }, context) => setup.ruleFiles(context, folder, target, options.level))),
  merge: (file: Setup.RuleFile, existing?: Uint8Array): Uint8Array => call(({ setup }) => setup.merge(file, existing)),
  holdsRules: (file: Uint8Array): boolean => call(({ setup }) => setup.holdsRules(file)),
  inspect: (place: Place = {}): Setup.Inspection =>
    drive(place, undefined, ({ setup }, context) => setup.inspect(context)),
};

/** Each file of a repository: its path from the top, with `/`, and its text or a function that reads it if need be. */
export type Files = Iterable<[path: string, text: string | (() => string)]>;

function notes(task: Scan.Task, files: Files): string[] {
  const notes: string[] = [];
  for (const [path, text] of files) {
    if (!call(({ scan }) => scan.wants(task, path))) continue;
    const read = typeof text === "string" ? text : text();
    notes.push(call(({ scan }) => scan.note(task, path, read)));
  }
  return notes;
}

export const scan = {
  debt(files: Files, marker = "ponytail"): Scan.Shortcut[] {
    const all = notes({ tag: "debt", val: marker }, files);
    return call(({ scan }) => scan.shortcuts(all));
  },
  map(files: Files, characters = 2000): string {
    const all = notes({ tag: "names" }, files);
    return call(({ scan }) => scan.nameMap(all, characters));
  },
};

export const mcp = {
  /** The answer to one JSON-RPC message, if it needs one. */
  answer: (message: string, place: Place = {}): string | undefined =>
    drive(place, undefined, ({ mcp }, context) => mcp.answer(context, message)),
};
