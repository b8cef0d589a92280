//! Gives a subagent its level.

use super::Hook;
use super::answer::Answer;
use super::recall::recall;
use crate::rules::{HEADER, Rules};
use crate::text::hash;
use crate::text::json::{self, Object};

pub fn answer(hook: &Hook) -> Option<String> {
    let Hook { hooks, call, .. } = hook;
    let (file, mut parent) = recall(hook);
    if let Some((parent, id)) = parent.as_mut().zip(call.agent.as_ref()).filter(|_| hooks.children_look_typed) {
        parent.memory.expect_child(hash(id)).then(|| file.save(parent))?;
    }
    let rules = |agent_type: &str| {
        let settings = hook.settings();
        let level = parent.as_ref().map_or(settings.default.value, |parent| parent.mode());
        Some(Rules::new(settings, settings.subagent_level(level, agent_type), true).text())
            .filter(|text| !text.is_empty())
    };

    let Some(tool) = hooks.spawn_tool.as_ref().filter(|tool| tool.only_way || call.tool.is_some()) else {
        return Answer { rules: rules(&call.agent_type), ..Answer::default() }.envelope(hook);
    };
    // A harness that has a start event has a subagent event too, and that will follow.
    if !tool.only_way && parent.as_ref().is_some_and(|parent| parent.memory.started) {
        return None;
    }
    let input = Object::read(call.tool_input.as_ref().filter(|input| json::check(input).is_ok())?)?;
    input.ends("prompt", HEADER.len() * 8).filter(|task| !task.starts_with(HEADER))?;
    // Joined as JSON, so that the task's own escapes stay as they are.
    let lead =
        serde_json::to_string(&format!("{}\n\n", rules(&input.text(tool.type_key).unwrap_or_default())?)).ok()?;
    let prompt = format!("{}{}", lead.strip_suffix('"')?, input.get("prompt")?.strip_prefix('"')?);
    // The answer replaces the arguments, so all of them are repeated.
    let field = |key: &str, value: &str| {
        format!("{}:{}", serde_json::Value::from(key), if key == "prompt" { &prompt } else { value })
    };
    let fields = input.0.iter().map(|(key, value)| field(key, value)).collect::<Vec<_>>().join(",");
    Some(format!(r#"{{"hookSpecificOutput":{{"hookEventName":"{}","{}":{{{fields}}}}}}}"#, tool.event, tool.answer_key))
}
