import { test } from "node:test";
import { conversationScenario } from "../rig/conversation-scenario.js";
import * as conversations from "../rig/conversations.js";
import { claude, copilot, gemini } from "../rig/hook-harnesses.js";

// Codex needs no terminal, and is in tests/harnesses.
for (const [open, converse] of [
  [claude, conversations.claude],
  [copilot, conversations.copilot],
  [gemini, conversations.gemini],
]) {
  test(`rewinds, edits, interrupts, blocks and forks in ${open.name}`, async (t) =>
    conversationScenario(t, await open(t), converse));
}
