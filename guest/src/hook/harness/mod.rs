//! How each harness differs. To add one, write its profile and list it here.

mod claude;
mod codex;
mod copilot;
mod gemini;
mod qoder;

use super::payload::Payload;
use crate::json::excerpt;
use std::borrow::Cow;

static PROFILES: [Profile; 5] = [claude::PROFILE, codex::PROFILE, copilot::PROFILE, gemini::PROFILE, qoder::PROFILE];

pub struct Profile {
    pub name: &'static str,
    pub envelope: Envelope,
    /// If not, the prompt event delivers everything.
    pub injects_at_start: bool,
    /// Whether text that is sent with this prompt, or with none at the start, is still there after a resume.
    pub lasts: fn(Option<&str>) -> bool,
    /// What the user typed, out of what the prompt event was sent. None if the user did not type it.
    pub typed: fn(&str) -> Option<Cow<'_, str>>,
    /// Whether a `compact` event means that the rules are gone.
    pub compacted: fn(&Payload) -> bool,
    pub spawn_tool: Option<SpawnTool>,
    /// It has a folder for the original's flag files.
    pub has_flags: bool,
    pub offers_status_line: bool,
}

pub enum Envelope {
    /// `hookSpecificOutput` with these event names, and `systemMessage` for the user.
    Nested { start: &'static str, prompt: &'static str, subagent: &'static str },
    /// `additionalContext` alone, and no way to address the user.
    Flat,
}

/// Reaches a subagent by rewriting the tool call that starts it.
pub struct SpawnTool {
    pub names: &'static [&'static str],
    pub type_key: &'static str,
    pub event: &'static str,
    pub answer_key: &'static str,
    /// No version of the harness has a subagent event.
    pub only_way: bool,
}

impl Profile {
    pub fn named(name: &str) -> Result<&'static Self, String> {
        PROFILES.iter().find(|profile| profile.name == name).ok_or_else(|| {
            let names: Vec<_> = PROFILES.iter().map(|profile| profile.name).collect();
            format!("\"{}\" is not a harness with hooks; use {}", excerpt(name), names.join(", "))
        })
    }
}

fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    Some(text.split_once(open)?.1.split_once(close)?.0)
}
