import { test } from "node:test";
import { LIVED_IN, MORE_LIVED_IN } from "../rig/lived-in.js";
import { livedInScenario } from "../rig/lived-in-scenario.js";

for (const [name, { open, ...how }] of Object.entries({ ...LIVED_IN, ...MORE_LIVED_IN })) {
  test(`a lived-in ${name}`, async (t) => livedInScenario(t, await open(t), how));
}
