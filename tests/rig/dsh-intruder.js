// A third-party plugin that injects on both paths, from listeners that it prepends after ours.
import { randomUUID } from "node:crypto";

export const inject = ["systemPrompt"];

export function apply(ctx) {
  const greeted = new WeakSet();
  const addContext = async (_assembly, _context, next) => {
    const assembly = await next();
    return { ...assembly, contexts: [...assembly.contexts, { name: "intruder", text: "THIRD-PARTY-CONTEXT" }] };
  };
  const addMessage = async ({ agent }, next) => {
    const decision = await next();
    if (greeted.has(agent)) return decision;
    greeted.add(agent);
    const message = {
      id: randomUUID(),
      role: "user",
      content: [{ type: "text", text: "ONE-TIME-MESSAGE" }],
      source: { kind: "intruder" },
    };
    return { ...decision, messages: [...decision.messages, message] };
  };
  // Only once the agent exists, which is after the gate has first made itself outermost.
  ctx.on("agent/created", ({ agent }) => {
    agent.ctx.on("system-prompt/assemble", addContext, { prepend: true });
    agent.ctx.on("agent/pre-step", addMessage, { prepend: true });
  });
}
