// The Cline plugin. Its system prompt is fixed before a hook sees the user's prompt, so the rules go in each request.
import { failOpen } from "./adapter.js";
import { type Session, session } from "./core.js";

interface Message {
  role: string;
  content: { type: string; text?: string }[];
}

interface Snapshot {
  parentAgentId?: string | null;
  messages: Message[];
}

const safely = failOpen(console.error);
const isTyped = ({ role, content }: Message): boolean => role === "user" && content.some(({ type }) => type === "text");
let place: { id?: string; folder?: string } = {};
let answered: string | undefined;

function turn({ parentAgentId }: Snapshot, input: Session.Input): Session.Reply {
  const memory: Session.Memory = place.id ? { tag: "file", val: { id: place.id } } : { tag: "unknown" };
  return session.turn(
    { harness: "cline", folder: place.folder, memory, subagent: parentAgentId ? "" : undefined },
    input,
  );
}

/** What the user typed is inside `<user_input mode="act">`. */
function typed(messages: Message[]): string {
  const text = messages.findLast(isTyped)?.content.find(({ type }) => type === "text")?.text ?? "";
  return text.replace(/^<user_(?:input|command)\b[^>]*>([\s\S]*)<\/user_(?:input|command)>\s*$/, "$1");
}

/** By name, since Cline's loader wraps a default export of an imported file twice. */
export const plugin = {
  name: "ponytail-wasm",
  manifest: { capabilities: ["hooks"] },
  setup(
    _api: unknown,
    ctx?: { session?: { sessionId?: string }; cwd?: string; workspaceInfo?: { rootPath?: string } },
  ): void {
    place = { id: ctx?.session?.sessionId, folder: ctx?.cwd ?? ctx?.workspaceInfo?.rootPath };
  },
  hooks: {
    beforeModel: ({ snapshot, request }: { snapshot: Snapshot; request: { messages: Message[] } }) =>
      safely(() => {
        // A prompt is acted on once, however many requests it leads to.
        const prompt = snapshot.parentAgentId
          ? answered
          : `${snapshot.messages.findLastIndex(isTyped)} ${typed(snapshot.messages)}`;
        const { rules, notice } = turn(
          snapshot,
          prompt === answered ? { tag: "request" } : { tag: "prompt", val: typed(snapshot.messages) },
        );
        answered = prompt;
        const [first, last] = [request.messages.findIndex(isTyped), request.messages.findLastIndex(isTyped)];
        const part = (text?: string | false) => (text ? [{ type: "text", text }] : []);
        const messages = request.messages.map((message, at) => ({
          ...message,
          content: [
            ...part(at === first && rules),
            ...message.content,
            ...part(at === last && notice && session.relay(notice)),
          ],
        }));
        return { messages };
      }),
  },
};
