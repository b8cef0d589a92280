//! What a hook has to say, and the envelope that it goes in.

use super::Hook;
use crate::harness::{Envelope, Event};
use crate::rules::MAX_INJECTED;
use crate::session::relay;
use serde_json::{Map, Value, json};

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
    /// The turn ends here, with no model call.
    pub stops: bool,
}

impl Answer {
    pub fn envelope(&self, hook: &Hook) -> Option<String> {
        let (shown, context) = (self.for_user(), self.for_model(hook));
        if let Some(stop) = hook.hooks.stop.filter(|_| self.stops) {
            return Some(stop(&shown).to_string());
        }
        let mut output = Map::new();
        match hook.hooks.envelope {
            Envelope::Flat(key) | Envelope::Shared(key) => {
                output.extend((!context.is_empty()).then(|| (key.into(), context.into())))
            }
            Envelope::Nested => {
                // A harness whose manifest has no such event may still be sent it by hand.
                let name = hook.hooks.name_of(hook.event).unwrap_or("SubagentStart");
                let nested = json!({ "hookEventName": name, "additionalContext": context });
                output.extend((!context.is_empty()).then(|| ("hookSpecificOutput".into(), nested)));
                output.extend((!shown.is_empty()).then(|| ("systemMessage".into(), shown.into())));
            }
        }
        (!output.is_empty()).then(|| Value::Object(output).to_string())
    }

    fn for_user(&self) -> String {
        [&self.notice, &self.warning].into_iter().flatten().map(String::as_str).collect::<Vec<_>>().join("\n")
    }

    /// The rules always fit. What is said before them is left out if they leave no room.
    pub fn for_model(&self, hook: &Hook) -> String {
        let shown = Some(self.for_user()).filter(|shown| !shown.is_empty());
        let lead = match hook.hooks.envelope {
            Envelope::Nested => self.notice.clone(),
            Envelope::Flat(_) => shown.as_deref().map(relay),
            Envelope::Shared(_) => shown,
        };
        let join = |lead: Option<&str>| {
            // A change opens with the same line as the notice of it.
            let said = lead.and(self.notice.as_ref()).map(|notice| format!("{notice}\n\n"));
            let rules =
                self.rules.as_deref().map(|rules| said.and_then(|said| rules.strip_prefix(&said)).unwrap_or(rules));
            [lead, rules, self.offer.as_deref()].into_iter().flatten().collect::<Vec<_>>().join("\n\n")
        };
        let room = if hook.event == Event::Prompt { hook.hooks.prompt_room } else { MAX_INJECTED };
        Some(join(lead.as_deref())).filter(|whole| whole.len() <= room).unwrap_or_else(|| join(None))
    }
}
