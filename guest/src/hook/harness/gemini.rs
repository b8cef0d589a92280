//! Gemini CLI.

use super::{Envelope, Payload, Profile, SpawnTool};
use crate::json::Object;
use crate::rules::HEADER;
use std::borrow::Cow;

pub const PROFILE: Profile = Profile {
    name: "gemini",
    envelope: Envelope::Nested { start: "SessionStart", prompt: "BeforeAgent", subagent: "BeforeTool" },
    // Start text is lost after a clear, and in headless runs it stops slash commands from expanding.
    injects_at_start: false,
    lasts,
    typed,
    compacted,
    spawn_tool: Some(SpawnTool {
        names: &["invoke_agent"],
        type_key: "agent_name",
        event: "BeforeTool",
        answer_key: "tool_input",
        only_way: true,
    }),
    has_flags: false,
    offers_status_line: false,
};

/// Resume leaves out the messages that do not look like the user's own words.
fn lasts(prompt: Option<&str>) -> bool {
    let dropped = ["/", "?", "<session_context>", "<hook_context>"];
    prompt.is_some_and(|prompt| !dropped.iter().any(|start| prompt.trim_start().starts_with(start)))
}

/// A headless run puts other start hooks' text in front of the prompt.
fn typed(mut prompt: &str) -> Option<Cow<'_, str>> {
    while let Some((_, rest)) =
        prompt.strip_prefix("<hook_context>").and_then(|rest| rest.split_once("</hook_context>"))
    {
        prompt = rest.trim_start();
    }
    Some(prompt.into())
}

/// `PreCompress` with `trigger: auto` fires before every model call and says nothing. Automatic compression shows
/// only in the history that `BeforeModel` carries: a summary, this reply to it, and no rules after them.
fn compacted(payload: &Payload) -> bool {
    const REPLY_TO_SUMMARY: &str = "Got it. Thanks for the additional context!";
    let Some(request) = payload.fields.object("llm_request") else { return !payload.is("trigger", "auto") };
    let messages = request.list("messages").unwrap_or_default();
    let mut texts = messages.into_iter().skip(1).filter_map(|message| Object::from_raw(message)?.text("content"));
    texts.next().is_some_and(|reply| reply.starts_with(REPLY_TO_SUMMARY)) && !texts.any(|text| text.contains(HEADER))
}
