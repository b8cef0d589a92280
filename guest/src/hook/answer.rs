//! What a hook has to say, and the envelope that it goes in.

use super::Event;
use super::harness::{Envelope, Profile};
use crate::rules::MAX_INJECTED;
use serde_json::json;

#[derive(Default)]
pub struct Answer {
    /// For the user and the model: the answer to a command.
    pub notice: Option<String>,
    /// For the model: the rules, or what changed in them.
    pub rules: Option<String>,
    /// For the model.
    pub offer: Option<String>,
    /// For the user.
    pub warning: Option<String>,
}

impl Answer {
    pub fn envelope(self, profile: &Profile, event: Event) -> Option<String> {
        let shown =
            [&self.notice, &self.warning].into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join("\n");
        let Envelope::Nested { start, prompt, subagent } = profile.envelope else {
            let relay = (!shown.is_empty()).then(|| format!("{shown}\n(The user cannot see the above. Pass it on.)"));
            let context = self.context(relay.as_deref());
            return (!context.is_empty()).then(|| json!({ "additionalContext": context }).to_string());
        };
        let name = match event {
            Event::Start | Event::Compact => start,
            Event::Prompt => prompt,
            Event::Subagent => subagent,
        };
        let (mut output, context) = (serde_json::Map::new(), self.context(self.notice.as_deref()));
        if !context.is_empty() {
            output.insert("hookSpecificOutput".into(), json!({ "hookEventName": name, "additionalContext": context }));
        }
        if !shown.is_empty() {
            output.insert("systemMessage".into(), shown.into());
        }
        (!output.is_empty()).then(|| serde_json::Value::Object(output).to_string())
    }

    /// The rules always fit. What is said before them is left out if they leave no room.
    fn context(&self, lead: Option<&str>) -> String {
        let join = |lead| {
            [lead, self.rules.as_deref(), self.offer.as_deref()].into_iter().flatten().collect::<Vec<_>>().join("\n\n")
        };
        Some(join(lead)).filter(|whole| whole.len() <= MAX_INJECTED).unwrap_or_else(|| join(None))
    }
}
