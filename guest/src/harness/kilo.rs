//! Kilo CLI, which is built on OpenCode 1 and loads the same plugin.

use super::*;
use crate::wit::chores::Process;

pub const HARNESS: Harness = Harness {
    name: "kilo",
    title: "Kilo",
    command: "kilo",
    profile: ("XDG_CONFIG_HOME", ".config/kilo"),
    // With a new data folder it takes three times as long as OpenCode to start.
    live: Live::traceless(
        |site, url, scratch| Ok(Process { seconds: 75, ..opencode::live(site, url, scratch)? }),
        &["AGENTS.md"],
    ),
    ..opencode::HARNESS
};
