// The parts of pi's extension API that we use.

export interface Message {
  role: string;
  content?: string | { type: string }[];
  customType?: string;
  stopReason?: string;
  sections?: Record<string, string | null>;
  toolsAdded?: unknown;
  toolsRemoved?: unknown;
}

export interface Entry {
  type: string;
  message?: Message;
  customType?: string;
  data?: { state?: unknown };
}

export interface Context {
  cwd: string;
  hasUI: boolean;
  ui: {
    notify(message: string, type: "info" | "warning"): void;
    setStatus(key: string, text: string | undefined): void;
  };
  sessionManager: { getBranch(): Entry[] };
}

export interface PromptOptions {
  sections: Record<string, string>;
  forceSystemPrompt?: string;
}

interface Events {
  session_start(event: unknown, ctx: Context): void;
  session_tree(event: unknown, ctx: Context): void;
  input(event: { text: string; source: string }, ctx: Context): { action: string } | undefined;
  before_agent_start(event: { systemPromptOptions: PromptOptions }, ctx: Context): void;
  context_with_system(event: { messages: Message[] }, ctx: Context): { messages: Message[] } | undefined;
}

export interface Pi {
  on<K extends keyof Events>(event: K, listener: Events[K]): void;
  registerCommand(
    name: string,
    command: { description: string; handler(args: string, ctx: Context): Promise<void> },
  ): void;
  appendEntry(type: string, data: { state: string }): void;
  sendUserMessage(text: string, options: { expandPromptTemplates: boolean; deliverAs: "followUp" }): unknown;
}
