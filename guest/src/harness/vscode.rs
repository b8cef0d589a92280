//! VS Code's agent mode. It also loads the plugins of Copilot CLI, and can be set to run Claude Code's hooks.

use super::manifest::{self, SECONDS};
use super::*;
use crate::files::Result;
use crate::text::{jsonc, path};
use serde_json::json;

pub const HARNESS: Harness = Harness {
    name: "vscode",
    title: "VS Code",
    command: "code",
    profile: ("XDG_CONFIG_HOME", ".config/Code/User"),
    hooks: Some(HOOKS),
    plugin: Plugin {
        id: "ponytail-wasm",
        files: Files::Manifests(|launch| {
            vec![
                manifest::command_skill(),
                ("hooks/hooks.json", HOOKS.manifest(launch, "vscode")),
                (".claude-plugin/plugin.json", manifest::plugin("")),
            ]
        }),
        add: &[Step::Do(|site| site.edit(&settings(site), |old| jsonc::set(old, &[LOCATIONS, &site.folder], "true")))],
        remove: &[Step::Do(|site| {
            let without = |old: &str| jsonc::remove(old, &[LOCATIONS], &|folder, _| folder == site.folder);
            site.edit(&settings(site), |old| Ok(jsonc::unless_bare(without(old)?, "{}")))
        })],
        list,
        remove_other: None,
        obstacles: |site| {
            let files = [settings(site), site.machine.absolute(".vscode/settings.json")];
            ["/chat.useHooks", "/chat.plugins.enabled"]
                .iter()
                .filter_map(|key| site.blocked_by(&files, key, false))
                .collect()
        },
        next_step: "Start a new chat in agent mode. Type /ponytail to see the level.",
    },
    live: Live::Never("it has no headless mode"),
};

const LOCATIONS: &str = "chat.pluginLocations";

const HOOKS: Hooks = Hooks {
    handler: |launch, words| json!({ "type": "command", "command": launch.in_shell(words), "timeout": SECONDS }),
    sent: |payload, _| payload.transcript_has("/github.copilot-chat/"),
    borrows_plugins: true,
    restarts_after_compaction: false,
    children_look_typed: true,
    ..claude::HOOKS
};

fn settings(site: &Site) -> String {
    let folder = match site.machine.os() {
        "darwin" => site.machine.system.home.as_ref().map(|home| path::join(home, "Library/Application Support")),
        "win32" => site.machine.variable("APPDATA"),
        _ => None,
    };
    folder.map_or_else(|| site.at("settings.json"), |folder| path::join(&folder, "Code/User/settings.json"))
}

fn list(site: &Site) -> Result<Vec<Listed>> {
    let enabled = site.json(&settings(site))[LOCATIONS][&site.folder].as_bool();
    Ok(Vec::from_iter(enabled.map(|enabled| Listed { id: HARNESS.plugin.id.into(), disabled: !enabled, copy: None })))
}
