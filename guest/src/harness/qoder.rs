//! Qoder CLI. Older versions have no start or subagent event.

use super::*;

pub const HARNESS: Harness = Harness {
    name: "qoder",
    title: "Qoder",
    command: "qodercli",
    profile: PROFILE,
    hooks: Some(HOOKS),
    plugin: Plugin {
        id: "ponytail@local",
        files: Files::Manifests(|launch| {
            vec![
                manifest::command_skill(),
                ("hooks/hooks.json", HOOKS.manifest(launch, "qoder")),
                (".qoder-plugin/plugin.json", manifest::plugin("")),
            ]
        }),
        add: &[Step::Run("plugins install DIR"), Step::Run("plugins enable ponytail@local")],
        remove: &[Step::Run("plugins uninstall ponytail@local")],
        list: |site| site.plugins("plugins list --json"),
        remove_other: Some(Step::Run("plugins uninstall ID")),
        ..claude::PLUGIN
    },
    live: Live::Never("it needs its login"),
};

const PROFILE: (&str, &str) = ("QODER_CONFIG_DIR", ".qoder");

const HOOKS: Hooks = Hooks {
    events: &[
        ("SessionStart", Event::Start, ""),
        ("UserPromptSubmit", Event::Prompt, ""),
        ("SubagentStart", Event::Subagent, ""),
        ("PreToolUse", Event::Subagent, "Task|task|Agent"),
        ("PreCompact", Event::Compact, ""),
    ],
    handler: |launch, words| launch.direct("QODER_PLUGIN_ROOT", words),
    sent: |_, run| run.variable("QODER_PLUGIN_ROOT").is_some(),
    typed: claude::typed,
    spawn_tool: Some(SpawnTool {
        names: &["Task", "task", "Agent"],
        type_key: "subagent_type",
        event: "PreToolUse",
        answer_key: "updatedInput",
        only_way: false,
    }),
    flags: PROFILE,
    ..claude::HOOKS
};
