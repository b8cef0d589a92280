//! Gives a subagent its parent's level.

use super::answer::Answer;
use super::{Hook, conversation};
use crate::rules::{HEADER, Rules};
use crate::settings::Settings;
use serde_json::value::to_raw_value;

pub fn answer(hook: &Hook) -> Option<String> {
    let Hook { disk, profile, payload, .. } = hook;
    let (_, parent) = conversation::recall(hook);
    let rules = |agent_type: Option<String>| {
        let settings = Settings::load(disk, None);
        let level = parent.as_ref().map_or(settings.default.value, |parent| parent.mode());
        let text = Rules::new(&settings, level, true).text();
        (!text.is_empty() && settings.reaches(&agent_type.unwrap_or_default())).then_some(text)
    };

    let Some(tool) =
        profile.spawn_tool.as_ref().filter(|tool| tool.only_way || payload.fields.get("tool_name").is_some())
    else {
        return Answer { rules: rules(payload.agent_type()), ..Answer::default() }.envelope(profile, hook.event);
    };
    // A harness that has a start event has a subagent event too, and that will follow.
    let served = !tool.only_way && parent.as_ref().is_some_and(|parent| parent.context.started);
    if served || !tool.names.iter().any(|name| payload.is("tool_name", name)) {
        return None;
    }
    let mut input = payload.fields.object("tool_input")?;
    input.text("prompt").filter(|task| !task.starts_with(HEADER))?;
    // Joined as JSON, so that the task's own escapes stay as they are.
    let lead = to_raw_value(&format!("{}\n\n", rules(input.text(tool.type_key))?)).ok()?;
    let prompt = format!("{}{}", lead.get().strip_suffix('"')?, input.get("prompt")?.get().strip_prefix('"')?);
    // The answer replaces the arguments, so all of them are repeated.
    input.0.insert("prompt".into(), serde_json::from_str(&prompt).ok()?);
    let (event, key, input) = (tool.event, tool.answer_key, serde_json::to_string(&input.0).ok()?);
    Some(format!(r#"{{"hookSpecificOutput":{{"hookEventName":"{event}","{key}":{input}}}}}"#))
}
