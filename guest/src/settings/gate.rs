//! The gate's four keys.

use crate::text::excerpt;
use crate::wit::gate::{Config, PromoteOn};
use serde_json::Value;
use std::fmt;

pub const PROMOTIONS: [(&str, PromoteOn); 3] = [
    ("either", PromoteOn::Either),
    ("tool-call", PromoteOn::ToolCall),
    ("assistant-message", PromoteOn::AssistantMessage),
];

pub fn configure(json: Option<&str>) -> Result<Config, String> {
    check(&serde_json::from_str(json.unwrap_or("null")).map_err(|error| format!("config must be an object: {error}"))?)
}

/// The `gate` key of config.json, where `false` lets a project turn off the user's gate.
pub fn from_setting(value: &Value) -> Result<Option<Config>, String> {
    match value {
        Value::Bool(false) => Ok(None),
        Value::Bool(true) => check(&Value::Null).map(Some),
        _ => check(value).map(Some),
    }
}

fn check(value: &Value) -> Result<Config, String> {
    let allow_kinds = vec!["skill-invocation".into(), "session-reference".into()];
    let mut config = Config { enabled: true, promote_on: PromoteOn::Either, include_subagents: false, allow_kinds };
    let keys = match value {
        Value::Null => return Ok(config),
        Value::Object(keys) => keys,
        _ => return Err(format!("config must be an object, not {}", excerpt(&value.to_string()))),
    };
    for (key, value) in keys {
        let wrong = |allowed: &str| format!("{key} must be {allowed}, not {}", excerpt(&value.to_string()));
        let boolean = || value.as_bool().ok_or_else(|| wrong("a boolean, true or false"));
        match key.as_str() {
            "enabled" => config.enabled = boolean()?,
            "includeSubagents" => config.include_subagents = boolean()?,
            "promoteOn" => {
                let found = PROMOTIONS.iter().find(|(name, _)| value == name);
                config.promote_on = found.ok_or_else(|| wrong("one of either, tool-call, assistant-message"))?.1;
            }
            "allowKinds" => {
                let kind = |kind: &Value| kind.as_str().filter(|kind| !kind.is_empty()).map(Into::into);
                let kinds = value.as_array().and_then(|kinds| kinds.iter().map(kind).collect());
                config.allow_kinds = kinds.ok_or_else(|| wrong("an array of non-empty strings"))?;
            }
            _ => {
                return Err(format!(
                    "unknown config key \"{}\"; the keys are promoteOn, includeSubagents, enabled and allowKinds",
                    excerpt(key)
                ));
            }
        }
    }
    Ok(config)
}

impl fmt::Display for Config {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        let Self { enabled, include_subagents, .. } = self;
        let promote_on =
            PROMOTIONS.iter().find(|(_, promotion)| *promotion == self.promote_on).map_or("", |(name, _)| name);
        let kinds = self.allow_kinds.join(", ");
        write!(
            formatter,
            "enabled: {enabled}, promoteOn: {promote_on}, includeSubagents: {include_subagents}, allowKinds: [{kinds}]"
        )
    }
}
