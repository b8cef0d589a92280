//! Each key of config.json once: how it is read, shown by `doctor`, and described in the schema.

use super::{MARKER, Settings, Sourced, gate};
use crate::Level;
use crate::text::excerpt;
use crate::text::pattern::Pattern;
use serde_json::{Map, Value, json};

pub struct Key {
    pub name: &'static str,
    pub variable: Option<&'static str>,
    about: &'static str,
    /// Its JSON Schema.
    form: &'static str,
    pub set: fn(&mut Settings, &Value, &str) -> Result<(), String>,
    /// The value in force, and its source.
    pub show: fn(&Settings) -> (String, &str),
}

const BOOLEAN: &str = r#"{"type": "boolean"}"#;

pub static KEYS: [Key; 9] = [
    Key {
        name: "defaultMode",
        variable: Some("PONYTAIL_DEFAULT_MODE"),
        about: "The level of new sessions.",
        form: r#"{"enum": ["lite", "full", "ultra", "off"]}"#,
        set: |all, value, source| all.default.set(Level::parse_default(&spelling(value)), source),
        show: |all| all.default.show(Level::to_string),
    },
    Key {
        name: "subagentMatcher",
        variable: Some("PONYTAIL_SUBAGENT_MATCHER"),
        about: "A regular expression. Only subagents whose type matches get the rules.",
        form: r#"{"type": "string"}"#,
        set: |all, value, source| {
            // A bad pattern also cancels the one that it overrides, since doubt means inject.
            all.matcher = Sourced::new(None, source);
            let pattern = value.as_str().ok_or("it must be a regular expression in a string")?.trim();
            all.matcher.set((!pattern.is_empty()).then(|| Pattern::new(pattern)).transpose(), source)
        },
        show: |all| all.matcher.show(|pattern| pattern.as_ref().map_or("all", |it| &it.source).into()),
    },
    Key {
        name: "subagents",
        variable: None,
        about: "From a regular expression on a subagent's type to its level. The first match wins.",
        form: r#"{"type": "object", "maxProperties": 32,
            "additionalProperties": {"enum": ["lite", "full", "ultra", "review", "off"]}}"#,
        set: |all, value, source| all.subagents.set(subagents(value), source),
        show: |all| {
            all.subagents.show(|levels| listed(levels.iter().map(|(it, level)| format!("{}: {level}", it.source))))
        },
    },
    Key {
        name: "marker",
        variable: None,
        about: "The word that marks a deliberate shortcut in a comment. false drops that rule.",
        form: r#"{"type": ["string", "boolean"], "minLength": 1, "maxLength": 40}"#,
        set: |all, value, source| all.marker.set(marker(&spelling(value)), source),
        show: |all| all.marker.show(|marker| marker.as_deref().unwrap_or("false").into()),
    },
    Key {
        name: "gate",
        variable: None,
        about: "Keeps injected context out of the first request.",
        form: r#"{"type": ["boolean", "object"], "additionalProperties": false, "properties": {
            "enabled": {"type": "boolean"}, "includeSubagents": {"type": "boolean"},
            "promoteOn": {"enum": ["either", "tool-call", "assistant-message"]},
            "allowKinds": {"type": "array", "items": {"type": "string", "minLength": 1}}}}"#,
        set: |all, value, source| all.gate.set(gate::from_setting(value), source),
        show: |all| all.gate.show(|gate| gate.as_ref().map_or("off".into(), ToString::to_string)),
    },
    Key {
        name: "hideStatus",
        variable: Some("PONYTAIL_HIDE_STATUS"),
        about: "No badge, and no offer of one.",
        form: BOOLEAN,
        set: |all, value, source| all.hide_status.set(switch(&spelling(value)), source),
        show: |all| all.hide_status.show(bool::to_string),
    },
    Key {
        name: "quietStartup",
        variable: Some("PONYTAIL_QUIET_STARTUP"),
        about: "No notice when a session opens.",
        form: BOOLEAN,
        set: |all, value, source| all.quiet_startup.set(switch(&spelling(value)), source),
        show: |all| all.quiet_startup.show(bool::to_string),
    },
    Key {
        name: "inherit",
        variable: None,
        about: "Lays this .ponytail over the next one up.",
        form: BOOLEAN,
        set: |all, value, source| all.inherit.set(switch(&spelling(value)), source),
        show: |all| all.inherit.show(bool::to_string),
    },
    Key {
        name: "export",
        variable: None,
        about: "The targets of `ponytail export` that `ponytail check` verifies.",
        form: r#"{"type": "array", "items": {"type": "string"}}"#,
        set: |all, value, source| {
            let targets =
                value.as_array().and_then(|list| list.iter().map(|it| Some(it.as_str()?.trim().into())).collect());
            all.export.set(targets.ok_or(r#"it must be a list of targets, such as ["agents"]"#.into()), source)
        },
        show: |all| all.export.show(|targets| listed(targets.iter().cloned())),
    },
];

/// The JSON Schema of config.json.
pub fn schema() -> Value {
    let mut properties = Map::from_iter([("$schema".into(), json!({ "type": "string" }))]);
    for key in &KEYS {
        let mut form: Value = serde_json::from_str(key.form).unwrap_or_default();
        form["description"] = key.about.into();
        properties.insert(key.name.into(), form);
    }
    json!({
        "$schema": "http://json-schema.org/draft-07/schema#",
        "title": "ponytail settings",
        "type": "object",
        "additionalProperties": false,
        "properties": properties,
    })
}

impl<T> Sourced<T> {
    fn set(&mut self, value: Result<T, String>, source: &str) -> Result<(), String> {
        value.map(|value| *self = Self::new(value, source))
    }

    fn show(&self, spell: fn(&T) -> String) -> (String, &str) {
        (spell(&self.value), &self.source)
    }
}

fn listed(items: impl Iterator<Item = String>) -> String {
    items.reduce(|list, item| format!("{list}, {item}")).unwrap_or_else(|| "none".into())
}

/// A value as a variable would spell it.
pub fn spelling(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into())
}

fn subagents(value: &Value) -> Result<Vec<(Pattern, Level)>, String> {
    let levels = value.as_object().filter(|levels| levels.len() <= 32);
    let levels = levels.ok_or(r#"it must be an object of at most 32 patterns, such as {"explore|plan": "off"}"#)?;
    let entry = |pattern: &str, level| Ok((Pattern::new(pattern)?, Level::parse(&spelling(level))?));
    let named = |(pattern, level): (&String, _)| {
        entry(pattern, level).map_err(|why: String| format!("\"{}\": {why}", excerpt(pattern)))
    };
    levels.iter().map(named).collect()
}

fn marker(text: &str) -> Result<Option<String>, String> {
    let word = text.trim_end_matches([':', '：']);
    let is_word =
        (1..=40).contains(&word.chars().count()) && word.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    match word.to_ascii_lowercase().as_str() {
        "false" => Ok(None),
        "true" => Ok(Some(MARKER.into())),
        _ if is_word => Ok(Some(word.into())),
        _ => Err(format!("\"{}\" is not one word; use a word or false", excerpt(text))),
    }
}

pub fn switch(text: &str) -> Result<bool, String> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "1" | "yes" | "on" => Ok(true),
        "false" | "0" | "no" | "off" => Ok(false),
        _ => Err(format!("\"{}\" is neither true nor false", excerpt(text))),
    }
}
