//! Claude Code, whose hook contract the others started from.

use super::{Envelope, Profile, between};
use std::borrow::Cow;

pub const PROFILE: Profile = Profile {
    name: "claude",
    envelope: Envelope::Nested { start: "SessionStart", prompt: "UserPromptSubmit", subagent: "SubagentStart" },
    injects_at_start: true,
    lasts: |_| true,
    typed,
    compacted: |_| true,
    spawn_tool: None,
    has_flags: true,
    offers_status_line: true,
};

fn typed(prompt: &str) -> Option<Cow<'_, str>> {
    // A finished background agent reports through the prompt event, and would end a review.
    if prompt.starts_with("<task-notification>") {
        return None;
    }
    // Tags count only at the very start: further in, they are a pasted transcript.
    let name = prompt.starts_with("<command-").then(|| between(prompt, "<command-name>", "</command-name>")).flatten();
    Some(name.map_or(prompt.into(), |name| {
        let arguments = between(prompt, "<command-args>", "</command-args>").unwrap_or_default();
        format!("/{} {arguments}", name.trim().trim_start_matches('/')).into()
    }))
}
