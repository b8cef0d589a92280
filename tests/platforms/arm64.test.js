// The runner for Linux on arm64, under qemu.
import { join } from "node:path";
import { test } from "node:test";
import { replayCases } from "../rig/cases.js";
import { spawned } from "../rig/hosts.js";
import { ROOT } from "../rig/tools.js";

const command = ["qemu-aarch64", join(ROOT, "target/cross/aarch64-unknown-linux-musl/release/ponytail")];

test("the hook cases", (t) =>
  replayCases(
    t,
    spawned(() => command),
  ));
