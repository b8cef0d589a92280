//! Codex. It throws away an answer that has any key besides those of Claude's envelope.

use super::manifest::{self, MARKETPLACE, SECONDS, VERSION};
use super::*;
use crate::files::Result;
use crate::rules::block;
use crate::session::Change;
use crate::text::json::Object;
use crate::text::path;
use crate::wit::chores::Process;
use crate::wit::setup::Problem;
use serde_json::{Value, json};

pub const HARNESS: Harness = Harness {
    name: "codex",
    title: "Codex",
    command: "codex",
    profile: ("CODEX_HOME", ".codex"),
    hooks: Some(HOOKS),
    plugin: Plugin {
        files: Files::Manifests(|launch| {
            let plugin = json!({ "name": "ponytail", "source": { "source": "local", "path": "./" } });
            vec![
                manifest::command_skill(),
                ("hooks/codex.json", HOOKS.manifest(launch, "codex")),
                (".codex-plugin/plugin.json", manifest::plugin("hooks/codex.json")),
                (
                    ".agents/plugins/marketplace.json",
                    manifest::text(json!({ "name": MARKETPLACE, "plugins": [plugin] })),
                ),
            ]
        }),
        add: &[Step::Run("plugin marketplace add DIR"), Step::Run("plugin add ponytail@ponytail-wasm")],
        remove: &[
            Step::Run("plugin remove ponytail@ponytail-wasm"),
            Step::Run("plugin marketplace remove ponytail-wasm"),
            Step::Do(|site| site.remove(&site.at("plugins/data/ponytail-ponytail-wasm"))),
        ],
        list: |site| {
            let copy = |id: &str| {
                (id == claude::PLUGIN.id).then(|| site.at(&format!("plugins/cache/{MARKETPLACE}/ponytail/{VERSION}")))
            };
            Ok(site.plugins("plugin list --json")?.into_iter().map(|it| Listed { copy: copy(&it.id), ..it }).collect())
        },
        remove_other: Some(Step::Run("plugin remove ID")),
        obstacles: |site| Vec::from_iter(unapproved(site).err().map(|why| Problem::new(why, APPROVE))),
        next_step: "Start codex and approve the hooks when it asks, or under /hooks; it asks again after an upgrade. Type $ponytail to see the level.",
        ..claude::PLUGIN
    },
    live: Live::traceless(live, &["AGENTS.md"]),
};

const APPROVE: &str = "Start codex, and approve and enable each of ponytail's hooks under /hooks. In config.toml, features.hooks must not be false.";

const HOOKS: Hooks = Hooks {
    events: claude::HOOKS.events.split_at(3).0,
    handler: |launch, words| {
        let (words, ending) = (words.join(" "), if launch.folder.is_some() { "exe" } else { "cmd" });
        json!({
            "type": "command",
            "command": format!("\"$PLUGIN_ROOT/bin/ponytail\" {words}"),
            // Codex uses PowerShell or cmd, and no quoted path starts a command in both.
            "commandWindows": format!("cmd /d /c call \"${{PLUGIN_ROOT}}\\bin\\ponytail.{ending}\" {words}"),
            "timeout": SECONDS,
        })
    },
    sent: |payload, _| payload.transcript_has("/rollout-") || payload.has("turn_id"),
    typed,
    transcript: Some(Transcript { path: |payload, _| payload.transcript(), read, depth: 3 }),
    flags: ("PLUGIN_DATA", ""),
    ..claude::HOOKS
};

fn typed(payload: &Payload) -> Option<String> {
    const PREAMBLES: [&str; 3] =
        ["# Context from my IDE setup:", "# Files mentioned by the user:", "<in-app-browser-context"];
    let prompt = payload.prompt()?;
    let mut text = prompt.trim_start();
    if PREAMBLES.iter().any(|opening| text.starts_with(opening)) {
        // The last heading, since the preamble can quote selected code.
        text = text.rsplit_once("\n## My request")?.1.split_once(':')?.1.trim_start();
    }
    // Apps write a skill or a plugin as a link. A path may have brackets in it.
    let link = || {
        let (name, rest) = text.strip_prefix('[').filter(|rest| rest.starts_with(['$', '@']))?.split_once("](")?;
        let end = rest.lines().next()?.find("SKILL.md").unwrap_or(0);
        Some(format!("{name} {}", rest[end..].split_once(')')?.1))
    };
    Some(link().unwrap_or_else(|| text.into()))
}

fn read(line: &Object) -> Option<Entry> {
    let kind = line.text("type")?;
    let payload = || line.object("payload");
    match kind.as_str() {
        "session_meta" => {
            let base = payload().object("history_base");
            let base = base.text("thread_id").zip(base.number("end_byte_offset"));
            Some(Entry::Opening {
                base: base.map(|(id, end)| (id + ".jsonl", end as u64)),
                fork_of: payload().text("forked_from_id"),
            })
        }
        "compacted" => Some(Entry::Compaction { id: None, kept: Vec::new() }),
        "response_item" if line.is_of_type("payload", "message") => {
            let item = payload();
            let mut texts = item.objects("content").filter_map(|part| part.text("text"));
            let kinds = item.object("internal_chat_message_metadata_passthrough").texts("content_item_kinds");
            match item.text("role")?.as_str() {
                "assistant" => Some(Entry::Message(Message { is_reply: true, ..Message::default() })),
                "developer" => Some(Entry::Message(Message {
                    change: texts.find_map(|text| Change::of(&text)),
                    ..Message::default()
                })),
                _ if kinds.iter().any(|kind| kind == "user.text") => None,
                _ => texts.find(|text| text.starts_with("# AGENTS.md instructions")).map(Entry::Instructions),
            }
        }
        _ => None,
    }
}

/// Codex skips a hook that the user has not approved as it is now, and says nothing.
fn unapproved(site: &Site) -> Result {
    let hello = json!({ "id": 1, "method": "initialize", "params": { "clientInfo": { "name": "ponytail", "version": VERSION } } });
    let list = json!({ "id": "hooks", "method": "hooks/list", "params": { "cwds": [site.machine.system.folder] } });
    let (input, until) = (format!("{hello}\n{list}\n"), "\"id\":\"hooks\"");
    let printed =
        site.machine.run(&Process { input, until: Some(until.into()), seconds: 20, ..site.process("app-server")? })?;
    let answer: Value =
        printed.lines().find(|line| line.contains(until)).and_then(|line| line.parse().ok()).unwrap_or_default();
    let hooks = answer["result"]["data"][0]["hooks"].as_array().ok_or("it does not say which hooks it runs")?;
    let ours: Vec<_> = hooks.iter().filter(|hook| hook["pluginId"] == claude::PLUGIN.id).collect();
    let runs =
        |hook: &Value| hook["enabled"] != false && ["trusted", "managed"].iter().any(|it| hook["trustStatus"] == *it);
    match (ours.len(), ours.iter().filter(|hook| runs(hook)).count()) {
        (0, _) => Err("its hooks are turned off".into()),
        (_, running) if running < HOOKS.events.len() => {
            Err(format!("its hooks are not approved: it would run {running} of {}", HOOKS.events.len()))
        }
        _ => Ok(()),
    }
}

fn live(site: &Site, url: &str, scratch: &str) -> Result<Process> {
    let policies = [
        "/etc/codex/managed_config.toml".into(),
        "/etc/codex/requirements.toml".into(),
        site.at("managed_config.toml"),
    ];
    if let Some(file) = policies.iter().find(|file| site.machine.text(file).contains("model_provider")) {
        return Err(format!("{file} decides where requests go"));
    }
    // With no transcript, a hook cannot see that Codex has read an exported block, and would add a second copy.
    site.edit(&path::join(scratch, "project/AGENTS.md"), |old| {
        Ok(block::find(old).map_or(old.into(), |ours| old.replace(&old[ours], "")))
    })?;
    let provider = [("name", "ponytail"), ("base_url", url), ("wire_api", "responses")];
    let provider = provider.map(|(key, value)| format!("-c model_providers.ponytail-doctor.{key}={value}")).join(" ");
    site.process(&format!("exec --ephemeral --skip-git-repo-check -c model_provider=ponytail-doctor {provider} hello"))
}
