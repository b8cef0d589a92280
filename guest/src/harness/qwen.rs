//! Qwen Code.

use super::manifest::{self, COMMAND_ABOUT, COMMAND_BODY};
use super::*;
use crate::files::Result;
use crate::text::path;
use crate::wit::chores::Process;
use serde_json::json;

pub const HARNESS: Harness = Harness {
    name: "qwen",
    title: "Qwen Code",
    command: "qwen",
    profile: ("QWEN_HOME", ".qwen"),
    hooks: Some(HOOKS),
    plugin: Plugin {
        id: "ponytail-wasm",
        files: Files::Manifests(|launch| {
            vec![
                (
                    "commands/ponytail.md",
                    format!("---\ndescription: {COMMAND_ABOUT}\n---\n\n/ponytail {{{{args}}}}\n\n{COMMAND_BODY}\n"),
                ),
                ("hooks/hooks.json", HOOKS.manifest(launch, "qwen")),
                ("qwen-extension.json", manifest::extension()),
            ]
        }),
        // Unlike `install`, a link upgrades in place. It takes its consent only on stdin.
        add: &[
            Step::Do(|site| site.apply(&Process { input: "y\n".into(), ..site.process("extensions link DIR")? })),
            Step::Run("extensions enable ponytail-wasm"),
        ],
        remove: &[Step::Run("extensions uninstall ponytail-wasm")],
        list,
        remove_other: Some(Step::Run("extensions uninstall ID")),
        ..claude::PLUGIN
    },
    live: Live::traceless(live, &["QWEN.md", "AGENTS.md"]),
};

const HOOKS: Hooks = Hooks {
    events: claude::HOOKS.events.split_at(3).0,
    sent: |payload, run| {
        payload.transcript_has("/.qwen/")
            || run.variable("QWEN_CODE_SESSION_ID").is_some_and(|id| payload.fields.is("session_id", id))
    },
    borrows_plugins: true,
    escapes_angles: true,
    // Each start replaces the last one's text. The prompt event also fires after each tool result, and so is never far.
    speaks_at_start: |_| false,
    typed: |payload| payload.first(&["submitted_prompt"]),
    ..claude::HOOKS
};

/// Each extension opens with a line such as `✓ NAME (VERSION)`.
fn list(site: &Site) -> Result<Vec<Listed>> {
    let listed = |line: &str| {
        let (mark, rest) = line.split_once(' ').filter(|(mark, _)| ["✓", "✗"].contains(mark))?;
        Some(Listed { id: rest.split(" (").next()?.into(), disabled: mark == "✗", copy: None })
    };
    Ok(site.query("extensions list")?.lines().filter_map(listed).collect())
}

fn live(site: &Site, url: &str, scratch: &str) -> Result<Process> {
    let policy =
        site.machine.variable("QWEN_CODE_SYSTEM_SETTINGS_PATH").unwrap_or("/etc/qwen-code/settings.json".into());
    if site.machine.exists(&policy) {
        return Err(format!("{policy} may decide where requests go"));
    }
    let file = path::join(scratch, "settings.json");
    let settings =
        json!({ "memory": { "enableManagedAutoMemory": false }, "privacy": { "usageStatisticsEnabled": false } });
    site.write(&file, &settings.to_string())?;
    let words = format!(
        "--auth-type openai --openai-base-url {url}/v1 --openai-api-key none -m ponytail-doctor --chat-recording=false -p hello"
    );
    Ok(site.process(&words)?.with(&[("QWEN_CODE_SYSTEM_SETTINGS_PATH", &file), ("QWEN_RUNTIME_DIR", scratch)]))
}
