//! Qoder CLI. Older versions have no start or subagent event.

use super::{Profile, SpawnTool, claude};

pub const PROFILE: Profile = Profile {
    name: "qoder",
    spawn_tool: Some(SpawnTool {
        names: &["Task", "task", "Agent"],
        type_key: "subagent_type",
        event: "PreToolUse",
        answer_key: "updatedInput",
        only_way: false,
    }),
    offers_status_line: false,
    ..claude::PROFILE
};
