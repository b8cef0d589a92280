import { test } from "node:test";
import { conversationScenario } from "../rig/conversation-scenario.js";
import * as conversations from "../rig/conversations.js";
import { codex } from "../rig/hook-harnesses.js";
import { hookScenario } from "../rig/hook-scenario.js";

test("Codex", async (t) => hookScenario(t, await codex(t)));

test("rewinds, edits, interrupts, blocks and forks in Codex", async (t) =>
  conversationScenario(t, await codex(t), conversations.codex));
