//! Codex. It throws away an answer that has any key besides those of Claude's envelope.

use super::{Profile, claude};

pub const PROFILE: Profile = Profile { name: "codex", offers_status_line: false, ..claude::PROFILE };
