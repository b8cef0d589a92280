// A DeepSeek Harness plugin that takes the place of the headless runner, which does one turn and no commands.
// Each line of stdin is a step, and is answered with one line.
import { randomUUID } from "node:crypto";
import { createInterface } from "node:readline";

export const inject = ["agents", "sessions", "agentDefaultModel", "commands"];

export function apply(ctx) {
  const handles = new Map();

  async function perform({ id, fork, resume, say, command }) {
    await ctx.get("loader").await();
    const { provider, model } = ctx.agentDefaultModel.currentSelection();
    const [agentOptions, meta] = [{ provider, model }, { cwd: process.cwd() }];
    const seed = fork && handles.get(fork).agent.session.snapshotEvents();
    const inherited = fork && {
      seed,
      inheritedEventCount: seed.length,
      meta: { ...meta, parentSession: fork, isSeeded: true },
    };
    if (!handles.has(id)) {
      handles.set(
        id,
        await (resume
          ? ctx.agents.resume({ resumeSessionId: id, agentOptions })
          : ctx.agents.create({ sessionId: id, meta, agentOptions, ...inherited })),
      );
    }
    const { agent } = handles.get(id);
    if (say)
      agent.followup({
        id: randomUUID(),
        role: "user",
        content: [{ type: "text", text: say }],
        source: { kind: "user" },
      });
    const answer = command && (await ctx.commands.execute(agent, command, [], new AbortController().signal));
    do await agent.whenIdle();
    while (await ctx.get("subagents")?.waitForChildren?.(agent));
    await ctx.sessions.flush(agent.session);
    return { ...answer?.result };
  }

  createInterface(process.stdin).on("line", async (line) => {
    const result = await perform(JSON.parse(line)).catch((error) => ({ error: error.stack }));
    process.stdout.write(`${JSON.stringify(result)}\n`);
  });
}
