// The parts of OpenCode 2's plugin API that we use.

export interface SessionInfo {
  parentID?: string;
  fork?: { sessionID: string };
  location?: { directory: string };
}

export interface Entry {
  type: string;
  status?: string;
  content?: { type: string }[];
}

export interface SystemPart {
  type: "text";
  text: string;
  metadata?: { experimental?: { instructions?: { key: string; text: string }[] } };
}

type Of<T = unknown> = T & { sessionID: string };
type Prompt = Of<{ prompt: { text: string }; delivery?: string }>;
type Registry<T> = { transform(edit: (editor: { add(item: T): void }) => void): Promise<unknown> };

interface Hooks {
  fork: Of;
  prompt: Prompt;
  context: Of<{ agent: string; system: SystemPart[] }>;
}

export interface Context {
  options?: object;
  skill: Registry<{ id: string; name: string; description: string; content: string; path: string }>;
  command: Registry<{ name: string; description: string; execute(call: Prompt): Promise<unknown> }>;
  session?: {
    get(request: Of): Promise<SessionInfo>;
    context(request: Of): Promise<Entry[]>;
    prompt(request: Of<{ text: string; delivery?: string }>): Promise<unknown>;
    synthetic(request: Of<{ text: string; description: string; resume: false }>): Promise<unknown>;
    hook<K extends keyof Hooks>(name: K, listener: (event: Hooks[K]) => Promise<void>): Promise<unknown>;
  };
}
