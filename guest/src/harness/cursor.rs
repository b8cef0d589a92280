//! Cursor. It has no plugin command, so our hooks go in its hooks.json. It also runs Claude Code's plugins.

use super::manifest::SECONDS;
use super::*;
use crate::files::Result;
use crate::text::jsonc;
use serde_json::{Value, json};

pub const HARNESS: Harness = Harness {
    name: "cursor",
    title: "Cursor",
    command: "cursor",
    profile: ("", ".cursor"),
    hooks: Some(HOOKS),
    plugin: Plugin {
        id: "ponytail-wasm",
        files: Files::Runner,
        add: &[Step::Do(|site| site.edit(&site.at(FILE), |old| with_ours(site, old)))],
        remove: &[Step::Do(|site| {
            site.edit(&site.at(FILE), |old| Ok(jsonc::unless_bare(without_ours(old)?, r#"{"version":1}"#)))
        })],
        list: |site| {
            let hooks = &site.json(&site.at(FILE))["hooks"];
            let has = |event: &str| hooks[event].as_array().is_some_and(|handlers| handlers.iter().any(is_ours));
            let listed = site.found(HOOKS.events.iter().any(|(event, ..)| has(event)), "").into_iter();
            Ok(listed.map(|it| Listed { disabled: !HOOKS.events.iter().all(|(event, ..)| has(event)), ..it }).collect())
        },
        remove_other: None,
        obstacles: |_| Vec::new(),
        next_step: "Start a new chat. Type /ponytail to see the level.",
    },
    live: Live::Never("it needs its login"),
};

const FILE: &str = "hooks.json";

const HOOKS: Hooks = Hooks {
    events: &[
        ("sessionStart", Event::Start, ""),
        ("beforeSubmitPrompt", Event::Prompt, ""),
        ("preCompact", Event::Compact, ""),
    ],
    handler: |launch, words| json!({ "command": launch.in_shell(words), "timeout": SECONDS }),
    sent: |payload, _| payload.has("cursor_version"),
    borrows_plugins: true,
    envelope: Envelope::Flat("additional_context"),
    // It does not wait for the start hook, which has no source.
    late_starts: &[""],
    restarts_after_compaction: false,
    ..claude::HOOKS
};

fn is_ours(handler: &Value) -> bool {
    handler["command"]
        .as_str()
        .is_some_and(|command| command.contains("ponytail") && command.contains("' hook cursor "))
}

fn without_ours(text: &str) -> Result<String> {
    let remove =
        |text: String, &(event, ..): &(&str, _, _)| jsonc::remove(&text, &["hooks", event], &|_, it| is_ours(it));
    HOOKS.events.iter().try_fold(text.into(), remove)
}

fn with_ours(site: &Site, text: &str) -> Result<String> {
    let mut text = without_ours(text)?;
    if !jsonc::parse(&text)?.contains_key("version") {
        text = jsonc::set(&text, &["version"], "1")?;
    }
    HOOKS.events.iter().try_fold(text, |text, &(name, event, _)| {
        jsonc::push(&text, &["hooks", name], &HOOKS.handler_for(&site.launch(), "cursor", event).to_string())
    })
}
