//! CodeBuddy Code.

use super::manifest;
use super::*;
use crate::files::Result;
use crate::text::path;
use crate::wit::chores::Process;
use serde_json::{Value, json};

pub const HARNESS: Harness = Harness {
    name: "codebuddy",
    title: "CodeBuddy Code",
    command: "codebuddy",
    profile: ("CODEBUDDY_CONFIG_DIR", ".codebuddy"),
    hooks: Some(HOOKS),
    plugin: Plugin {
        files: Files::Manifests(|launch| {
            vec![
                manifest::command_skill(),
                ("hooks/hooks.json", HOOKS.manifest(launch, "codebuddy")),
                (".codebuddy-plugin/plugin.json", manifest::plugin("")),
                (".codebuddy-plugin/marketplace.json", manifest::marketplace()),
            ]
        }),
        // Its copy's hooks run the runner in our folder, so the copy may be old.
        list: |site| {
            Ok(site.plugins("plugin list --json")?.into_iter().map(|it| Listed { copy: None, ..it }).collect())
        },
        ..claude::PLUGIN
    },
    live: Live::traceless(live, &["CODEBUDDY.md", "AGENTS.md"]),
};

const HOOKS: Hooks = Hooks {
    events: &[
        ("SessionStart", Event::Start, ""),
        ("UserPromptSubmit", Event::Prompt, ""),
        ("PreToolUse", Event::Subagent, "Agent"),
    ],
    handler: |launch, words| manifest::shell_handler(launch.in_bash(words)),
    sent: |payload, _| payload.has("client") && payload.has("generation_id"),
    borrows_plugins: true,
    // After a compaction or `--resume`, start text is not delivered.
    speaks_at_start: |_| false,
    restarts_after_compaction: false,
    late_starts: &["startup"],
    survives_resume: |_| false,
    // It has a port in it.
    process: "CODEBUDDY_SERVICE_PROXY_URL",
    typed: |payload| payload.prompt().filter(|_| !payload.fields.is_true("is_internal_continuation")),
    spawn_tool: Some(SpawnTool {
        names: &["Agent", "Task"],
        type_key: "subagent_type",
        event: "PreToolUse",
        answer_key: "updatedInput",
        only_way: true,
    }),
    ..claude::HOOKS
};

fn live(site: &Site, url: &str, scratch: &str) -> Result<Process> {
    let variables = [
        ("CODEBUDDY_BASE_URL", url),
        ("CODEBUDDY_API_KEY", "none"),
        ("CODEBUDDY_AUTH_TOKEN", ""),
        ("CODEBUDDY_MODEL", "ponytail-doctor"),
        ("DISABLE_AUTOUPDATER", "1"),
        ("DISABLE_TELEMETRY", "1"),
    ];
    let file = path::join(scratch, "settings.json");
    site.write(&file, &json!({ "env": Value::from_iter(variables) }).to_string())?;
    let mut process =
        site.process("-p hello --model ponytail-doctor --no-session-persistence --settings")?.with(&variables);
    process.arguments.push(file);
    Ok(process)
}
