import { test } from "node:test";
import { replayCases } from "../rig/cases.js";
import { HOSTS } from "../rig/hosts.js";

// The other hosts are in tests/linux.
for (const name of ["runner", "node", "python"]) test(name, (t) => replayCases(t, HOSTS[name](t)));
