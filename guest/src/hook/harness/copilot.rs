//! Copilot CLI. It sends no start event after compaction, so the next prompt brings the rules back.

use super::{Envelope, Profile, between, claude};
use std::borrow::Cow;

pub const PROFILE: Profile = Profile {
    name: "copilot",
    envelope: Envelope::Flat,
    lasts: |prompt| prompt.is_some(),
    typed,
    offers_status_line: false,
    ..claude::PROFILE
};

/// The terminal expands `/ponytail ultra` into a lead sentence and the skill, with the arguments last.
fn typed(prompt: &str) -> Option<Cow<'_, str>> {
    let expanded = prompt.starts_with("The user explicitly invoked");
    let name = expanded.then(|| between(prompt, "<skill-context name=\"", "\"")).flatten();
    Some(name.map_or(prompt.into(), |name| {
        let arguments = between(prompt, "\nARGUMENTS:", "</skill-context>").unwrap_or_default();
        format!("/{name} {arguments}").into()
    }))
}
