//! Factory's Droid. It names a marketplace for its folder, which is `droid`.

use super::manifest;
use super::*;
use crate::files::Result;
use crate::text::{between, path};
use crate::wit::chores::Process;
use serde_json::json;

pub const HARNESS: Harness = Harness {
    name: "droid",
    title: "Droid",
    command: "droid",
    profile: ("", ".factory"),
    hooks: Some(HOOKS),
    plugin: Plugin {
        id: "ponytail@droid",
        files: Files::Manifests(|launch| {
            vec![
                manifest::command_skill(),
                ("hooks/hooks.json", HOOKS.manifest(launch, "droid")),
                (".factory-plugin/plugin.json", manifest::plugin("")),
                (".factory-plugin/marketplace.json", manifest::marketplace()),
            ]
        }),
        add: &[Step::Run("plugin marketplace add DIR"), Step::Run("plugin install ponytail@droid")],
        remove: &[Step::Run("plugin uninstall ponytail@droid"), Step::Run("plugin marketplace remove droid")],
        list: |site| {
            let ids = site.query("plugin list")?.split_whitespace().filter(|word| word.contains('@'));
            let enabled = site.json(&site.at("settings.json"))["enabledPlugins"].take();
            Ok(ids.map(|id| Listed { id: id.into(), disabled: enabled[id] == false, copy: None }).collect())
        },
        obstacles: |site| {
            Vec::from_iter(site.blocked_by(&site.settings_files(&["settings.json"]), "/hooksDisabled", true))
        },
        ..claude::PLUGIN
    },
    live: Live::Run { start: live, reads: &["AGENTS.md"], tidy },
};

const HOOKS: Hooks = Hooks {
    events: claude::HOOKS.events.split_at(2).0,
    sent: |payload, _| payload.transcript_has("/.factory/"),
    borrows_plugins: true,
    survives_resume: |_| false,
    typed,
    ..claude::HOOKS
};

/// A skill's command arrives as the skill, and then its arguments.
fn typed(payload: &Payload) -> Option<String> {
    let prompt = payload.prompt()?;
    let command = || {
        let (skill, arguments) = prompt.strip_prefix("<system-notification>")?.split_once("</system-notification>")?;
        Some(format!("/{} {arguments}", between(skill, "<name>", "</name>")?))
    };
    command().or(Some(prompt))
}

fn live(site: &Site, url: &str, scratch: &str) -> Result<Process> {
    let model = json!({
        "id": "custom:ponytail-doctor", "model": "ponytail-doctor", "baseUrl": url, "apiKey": "none",
        "provider": "generic-chat-completion-api",
    });
    let file = path::join(scratch, "settings.json");
    site.write(&file, &json!({ "customModels": [model], "cloudSessionSync": false }).to_string())?;
    let mut process = site.process("exec -m custom:ponytail-doctor hello --settings")?;
    process.arguments.push(file);
    Ok(process.with(&[("FACTORY_DROID_AUTO_UPDATE_ENABLED", "false")]))
}

/// A folder's sessions are kept under its path, with dashes for the slashes.
fn tidy(site: &Site, project: &str) {
    _ = site.remove(&site.at(&format!("sessions/{}", project.replace(['/', '\\', ':'], "-"))));
}
