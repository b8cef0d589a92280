//! ZCode. It also installs plugins in Claude Code's format.

use super::manifest::{self, SECONDS};
use super::*;
use serde_json::json;

pub const HARNESS: Harness = Harness {
    name: "zcode",
    title: "ZCode",
    command: "zcode",
    profile: ("", ".zcode"),
    hooks: Some(HOOKS),
    plugin: Plugin {
        files: Files::Manifests(|launch| {
            vec![
                manifest::command_skill(),
                ("hooks/hooks.json", HOOKS.manifest(launch, "zcode")),
                (".zcode-plugin/plugin.json", manifest::plugin("")),
                ("marketplace.json", manifest::marketplace()),
            ]
        }),
        add: &[
            Step::Run("plugins marketplace add DIR --scope user"),
            Step::Run("plugins install ponytail@ponytail-wasm --scope user"),
            Step::Run("plugins enable ponytail@ponytail-wasm --scope user"),
        ],
        remove: &[
            Step::Run("plugins uninstall ponytail@ponytail-wasm --scope user"),
            Step::Run("plugins marketplace remove ponytail-wasm --scope user"),
        ],
        list: |site| site.plugins("plugins list --json"),
        remove_other: Some(Step::Run("plugins uninstall ID --scope user")),
        obstacles: |_| Vec::new(),
        ..claude::PLUGIN
    },
    live: Live::Never("it needs its login"),
};

const HOOKS: Hooks = Hooks {
    events: &[
        ("SessionStart", Event::Start, ""),
        ("UserPromptSubmit", Event::Prompt, ""),
        ("PreToolUse", Event::Subagent, "Agent"),
    ],
    handler: |launch, words| json!({ "type": "process", "command": launch.path(), "args": words, "timeoutMs": SECONDS * 1000 }),
    // A harness that is started from a hook of ZCode's inherits the variable, but has a transcript of its own.
    sent: |payload, run| run.variable("ZCODE_PLUGIN_ROOT").is_some() && !payload.transcript_has("/.claude/"),
    borrows_plugins: true,
    spawn_tool: Some(SpawnTool {
        names: &["Agent"],
        type_key: "subagent_type",
        event: "PreToolUse",
        answer_key: "updatedInput",
        only_way: true,
    }),
    ..claude::HOOKS
};
