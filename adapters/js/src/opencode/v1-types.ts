// The parts of OpenCode 1's plugin API that we use.

export interface SessionInfo {
  parentID?: string;
  metadata?: Record<string, unknown>;
}

interface Part {
  type: string;
  text?: string;
  synthetic?: boolean;
}

export interface Message {
  info: {
    sessionID: string;
    role: string;
    finish?: string;
    summary?: unknown;
    error?: unknown;
    time?: { created: number };
    /** What the caller of the API has added to the system prompt. */
    system?: string;
  };
  parts: Part[];
}

type Request = { path: { id: string }; throwOnError: true };

export interface Input {
  directory: string;
  client: {
    tui: { showToast(request: { body: { message: string; variant: string } }): Promise<unknown> };
    session: {
      get(request: Request): Promise<{ data: SessionInfo }>;
      update(request: Request & { body: SessionInfo }): Promise<unknown>;
    };
  };
}

interface Config {
  command?: Record<string, { description: string; template: string }>;
  skills?: { paths?: string[] };
  agent?: Record<string, { prompt?: string } | undefined>;
}

export interface Hooks {
  config(config: Config): Promise<void>;
  event(input: { event: { type: string; properties?: { sessionID?: string; info?: { id: string } } } }): Promise<void>;
  "command.execute.before"(call: { command: string; sessionID: string; arguments: string }): Promise<void>;
  "chat.message"(input: { sessionID: string; agent?: string }, output: { parts: Part[] }): Promise<void>;
  "experimental.chat.messages.transform"(input: unknown, output: { messages: Message[] }): Promise<void>;
  "experimental.chat.system.transform"(input: { sessionID?: string }, output: { system: string[] }): Promise<void>;
}
