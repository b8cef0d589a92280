import { test } from "node:test";
import { codex } from "../rig/hook-harnesses.js";
import { hookScenario } from "../rig/hook-scenario.js";

test("Codex", async (t) => hookScenario(t, await codex(t)));
