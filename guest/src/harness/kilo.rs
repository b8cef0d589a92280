//! Kilo CLI, which is built on OpenCode 1 and loads the same plugin.

use super::*;

pub const HARNESS: Harness =
    Harness { name: "kilo", title: "Kilo", command: "kilo", profile: ("XDG_CONFIG_HOME", ".config/kilo"), ..opencode::HARNESS };
