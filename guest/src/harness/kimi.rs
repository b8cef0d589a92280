//! Kimi Code. It has no plugin command outside its terminal, so our hooks are a marked block in config.toml.

use super::*;
use crate::files::Result;
use crate::text::path;
use crate::wit::chores::Process;
use serde_json::Value;

pub const HARNESS: Harness = Harness {
    name: "kimi",
    title: "Kimi Code",
    command: "kimi",
    profile: ("KIMI_CODE_HOME", ".kimi-code"),
    hooks: Some(HOOKS),
    plugin: Plugin {
        id: "ponytail-wasm",
        files: Files::Runner,
        add: &[Step::Do(|site| site.edit(&site.at(FILE), |old| with_ours(site, old)))],
        remove: &[Step::Do(|site| site.edit(&site.at(FILE), |old| Ok(without_ours(old))))],
        list: |site| {
            Ok(site.found(
                site.machine.text(&site.at(FILE)).lines().any(|line| is_ours(line) && line.contains("kimi prompt")),
                "",
            ))
        },
        remove_other: None,
        obstacles: |_| Vec::new(),
        next_step: "Start a new session. Type @ponytail to see the level.",
    },
    live: Live::traceless(live, &["AGENTS.md"]),
};

const FILE: &str = "config.toml";
const TABLE: &str = "[[hooks]]";

const HOOKS: Hooks = Hooks {
    events: &[("UserPromptSubmit", Event::Prompt, ""), ("PostCompact", Event::Compact, "")],
    sent: |payload, _| payload.has("client_type"),
    envelope: Envelope::Shared("message"),
    prompt_room: usize::MAX,
    speaks_at_start: |_| false,
    typed: |payload| {
        payload.fields.objects("prompt").find_map(|part| part.ends("text", 1 << 15)).or_else(|| payload.prompt())
    },
    restarts_after_compaction: false,
    ..claude::HOOKS
};

fn is_ours(line: &str) -> bool {
    line.starts_with("command") && line.contains("ponytail") && line.contains(" hook kimi ")
}

/// By the command and not by a comment, which Kimi drops when it saves the file.
fn without_ours(text: &str) -> String {
    let mut lines: Vec<_> = text.split_inclusive('\n').collect();
    while let Some(at) = lines.iter().position(|line| is_ours(line)) {
        let start = lines[..at].iter().rposition(|line| line.starts_with('[')).unwrap_or(at);
        let is_key = |line: &&&str| ["event", "matcher", "timeout"].iter().any(|key| line.starts_with(key));
        let gap = usize::from(start > 0 && lines[start - 1].trim().is_empty());
        lines.drain(start - gap..=at + lines[at + 1..].iter().take_while(is_key).count());
    }
    lines.concat()
}

fn with_ours(site: &Site, old: &str) -> Result<String> {
    let mut text = without_ours(old);
    if text.lines().any(|line| line.split('=').next().is_some_and(|key| key.trim() == "hooks")) {
        return Err(format!(
            "it has `hooks = […]`; write those hooks as {TABLE} tables, or remove the line if it is empty"
        ));
    }
    let newline = if old.contains("\r\n") { "\r\n" } else { "\n" };
    for &(name, event, _) in HOOKS.events {
        // A JSON string is a TOML string too.
        let command: Value = HOOKS.handler_for(&site.launch(), "kimi", event)["command"].take();
        text += &format!("\n{TABLE}\nevent = \"{name}\"\ncommand = {command}\n").replace('\n', newline);
    }
    Ok(text)
}

/// In a scratch home with the user's config, since nothing else keeps a session out of the history.
fn live(site: &Site, url: &str, scratch: &str) -> Result<Process> {
    let home = path::join(scratch, "home");
    site.write(&path::join(&home, FILE), &site.machine.text(&site.at(FILE)))?;
    Ok(site.process("-p hello")?.with(&[
        ("KIMI_CODE_HOME", &home),
        ("KIMI_MODEL_BASE_URL", url),
        ("KIMI_MODEL_API_KEY", "none"),
        ("KIMI_MODEL_NAME", "ponytail-doctor"),
        ("KIMI_MODEL_PROVIDER_TYPE", "openai"),
        ("KIMI_DISABLE_TELEMETRY", "1"),
    ]))
}
