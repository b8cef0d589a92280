// The parts of Cordis and DeepSeek Harness that we use. Importing them would tie us to one version.
import type { Gate } from "../core.js";

export interface SessionEvent {
  type: string;
  seq?: number;
  data?: { error?: unknown };
}

export interface Session {
  id: string;
  header?: { cwd?: string; parentSession?: string; delegationDepth?: number };
  events?: Iterable<SessionEvent>;
  snapshotEvents?(): Iterable<SessionEvent>;
}

export interface Message {
  id?: string;
  role?: string;
  content?: string | { type: string; text?: string }[];
  source?: { kind?: string; plugin?: string; form?: string };
}

export interface Agent {
  session?: Session;
  ctx?: Pick<Context, "on">;
  followup(message: Message): void;
}

export interface Assembly {
  contexts?: { name?: string }[];
}

export interface Decision {
  kind: string;
  messages?: Message[];
}

export interface Events {
  "session/event"(session: Session, event: SessionEvent): void;
  "session/disposed"(session: Session): void;
  "agent/created"(payload: { agent: Agent }): void;
  "agent/inbox/claimed"(payload: { agent: Agent; message: Message }): void;
  "system-prompt/assemble"(
    assembly: Assembly,
    context: { agent?: Agent } | undefined,
    next: () => Promise<Assembly>,
  ): Promise<Assembly>;
  "agent/pre-step"(step: { agent?: Agent; messages?: Message[] }, next: () => Promise<Decision>): Promise<Decision>;
}

export interface Services {
  systemPrompt: {
    variable(name: string, provide: (context: { agent?: Agent }) => string): void;
    section(section: { name: string; order: number; text: string }): void;
  };
  commands: {
    register(command: {
      name: string;
      description: string;
      input: { hint: string };
      handler(call: { agent: Agent; rawInput: string }): { kind: "success" | "error"; text: string };
    }): void;
  };
  skills: { register(skill: { name: string; description: string; source: string; content: string }): void };
  sessionProjections: {
    register(projection: {
      key: string;
      stateVersion: number;
      stateSchema: { parse(value: unknown): unknown };
      init(): Gate.Phase;
      apply(state: Gate.Phase, event: SessionEvent): Gate.Phase;
    }): void;
    stateOf(session: Session, key: string): Gate.Phase;
  };
}

export interface Context {
  on<K extends keyof Events>(event: K, listener: Events[K], options?: { prepend: boolean }): unknown;
  logger: { warn(message: string): void };
  inject<K extends keyof Services>(names: K[], use: (context: Pick<Services, K>) => void): void;
  get?<K extends keyof Services>(name: K): Services[K] | undefined;
  effect?(start: () => () => void): void;
}
