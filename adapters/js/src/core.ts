// ponytail-wasm/core: the component's interfaces, with their file I/O done. The contracts are in wit/.
// An error of the component's own is a TypeError. Any other is a fault, after which calls work again.
import {
  call,
  type gate as Gate,
  type rules as Rules,
  type session as Session,
  type setup as Setup,
} from "./component.js";
import { drive, type Place } from "./drive.js";
import { isPlain, Roots, reason } from "./roots.js";

export type { Gate, Place, Rules, Session, Setup };

function unwrap<T>(result: { tag: "ok"; val: T } | { tag: "err"; val: string }): T {
  if (result.tag === "err") throw new TypeError(result.val);
  return result.val;
}

declare const DIGEST: string;
/** The digest of the ponytail.wasm that this package runs, which the build fills in. */
export const digest: string = DIGEST;

export const rules = {
  render: (options: Place & { level?: string; subagent?: boolean } = {}): Rules.Report =>
    drive(options, "", ({ rules }, context) => rules.render(context, options.level, options.subagent ?? false)),

  defaultLevel: (options: Place & { level?: string } = {}): Rules.Report =>
    drive(options, "", ({ rules }, context) => rules.defaultLevel(context, options.level)),
};

export const hook = {
  /** One line of the harness's JSON, or "". Never throws: a fault is kept for `ponytail doctor`. */
  answer(harness: string, event: string, payload: string, place: Place = {}): string {
    try {
      return drive(place, harness, ({ hook }, context) => hook.answer(context, { harness, event, payload }));
    } catch (error) {
      const location = { root: "state", name: `${harness}.error` } as const;
      if (isPlain(location.name))
        new Roots(place.env ?? process.env, ".", harness).write({ location, text: `${event}: ${reason(error)}` });
      return "";
    }
  },

  statusLine: (harness: string, payload: string, options: Place & { color?: boolean } = {}): string =>
    unwrap(
      drive(options, harness, ({ hook }, context) =>
        hook.statusLine(context, harness, payload, options.color ?? false),
      ),
    ),
};

export const session = {
  turn: (scope: Session.Scope, input: Session.Input, place: Place = {}): Session.Reply =>
    drive(place, "", ({ session }, context) => session.turn(context, scope, input)),

  isCommand: (prompt: string): boolean => call(({ session }) => session.isCommand(prompt)),

  /** Throws if `options` is no good as `scope.options`. */
  checkOptions(options: string): void {
    const problem = call(({ session }) => session.checkOptions(options));
    if (problem) throw new TypeError(problem);
  },
};

export const gate = {
  configure: (config?: unknown): Gate.Config =>
    call(({ gate }) =>
      gate.configure(JSON.stringify(config, (_, value) => (typeof value === "function" ? "a function" : value))),
    ),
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
    unwrap(drive(options, "", ({ setup }, context) => setup.ruleFiles(context, folder, target, options.level))),
  merge: (file: Setup.RuleFile, existing?: Uint8Array): Uint8Array => call(({ setup }) => setup.merge(file, existing)),
  holdsRules: (file: Uint8Array): boolean => call(({ setup }) => setup.holdsRules(file)),
  inspect: (place: Place = {}): Setup.Inspection => drive(place, "", ({ setup }, context) => setup.inspect(context)),
};
