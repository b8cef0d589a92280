//! Copilot CLI. Any rewind or resume drops the start event's text, so our manifest sends everything with prompts.

use super::manifest::{self, SECONDS};
use super::*;
use crate::files::Result;
use crate::session::Change;
use crate::text::json::Object;
use crate::text::{between, path};
use crate::wit::chores::Process;
use crate::wit::observe::Run;
use serde_json::{Map, json};

pub const HARNESS: Harness = Harness {
    name: "copilot",
    title: "Copilot CLI",
    command: "copilot",
    profile: PROFILE,
    hooks: Some(HOOKS),
    plugin: Plugin {
        files: Files::Manifests(|launch| {
            let handler =
                |&(name, event, _): &(&str, _, _)| (name.into(), json!([HOOKS.handler_for(launch, "copilot", event)]));
            let hooks: Map<_, _> = HOOKS.events.iter().map(handler).collect();
            vec![
                manifest::command_skill(),
                ("hooks/copilot.json", manifest::text(json!({ "version": 1, "hooks": hooks }))),
                (".github/plugin/plugin.json", manifest::plugin("hooks/copilot.json")),
                (".github/plugin/marketplace.json", manifest::marketplace()),
            ]
        }),
        remove: &[
            Step::Run("plugin uninstall ponytail@ponytail-wasm"),
            Step::Run("plugin marketplace remove ponytail-wasm"),
            Step::Do(|site| site.remove_with_folder(&site.at("plugin-data/ponytail-wasm"))),
        ],
        // In the user's own settings, this key stops no plugin's hooks.
        obstacles: |site| {
            let files = ["settings.json", "settings.local.json"]
                .map(|name| site.machine.absolute(&format!(".github/copilot/{name}")));
            Vec::from_iter(site.blocked_by(&files, "/disableAllHooks", true))
        },
        ..claude::PLUGIN
    },
    live: Live::Run {
        start: live,
        reads: HOOKS.instructions,
        tidy: |site, _| _ = site.remove(&site.at(&format!("session-state/{LIVE_SESSION}"))),
    },
};

const LIVE_SESSION: &str = "d0c70400-0000-4000-8000-000000000000";
const PROFILE: (&str, &str) = ("COPILOT_HOME", ".copilot");

const HOOKS: Hooks = Hooks {
    events: &[
        ("userPromptSubmitted", Event::Prompt, ""),
        // Of several plugins' prompt hooks, only the last one's text is kept. This puts ours back.
        ("userPromptTransformed", Event::Sending, ""),
        ("subagentStart", Event::Subagent, ""),
        ("preCompact", Event::Compact, ""),
    ],
    // VS Code runs these plugins too, and knows only the forms with a shell. Both paste the variable in as it is.
    handler: |launch, words| {
        let typed = words.join(" ");
        let (bash, powershell) = match launch.folder {
            Some(_) => (launch.in_shell(words), launch.in_shell(words)),
            None => (
                format!("\"${{PLUGIN_ROOT}}/bin/ponytail\" {typed}"),
                format!("& \"${{PLUGIN_ROOT}}\\bin\\ponytail.cmd\" {typed}"),
            ),
        };
        json!({ "type": "command", "bash": bash, "powershell": powershell, "timeoutSec": SECONDS })
    },
    sent: |payload, _| payload.has("sessionId"),
    envelope: Envelope::Flat("additionalContext"),
    prompt_room: usize::MAX,
    stop: Some(|text| json!({ "handled": true, "responseContent": text })),
    survives_resume: |prompt| prompt.is_some(),
    typed,
    restarts_after_compaction: false,
    transcript: Some(Transcript { path: events_file, read, depth: 0 }),
    instructions: &["AGENTS.md", ".github/copilot-instructions.md"],
    flags: ("COPILOT_PLUGIN_DATA", ""),
    ..claude::HOOKS
};

/// The terminal expands `/ponytail ultra` into a lead sentence and the skill, with the arguments last.
fn typed(payload: &Payload) -> Option<String> {
    let prompt = payload.prompt()?;
    let expanded = prompt.starts_with("The user explicitly invoked");
    let name = expanded.then(|| between(&prompt, "<skill-context name=\"", "\"")).flatten();
    let arguments = || between(&prompt, "\nARGUMENTS:", "</skill-context>").unwrap_or_default();
    name.map(|name| format!("/{name} {}", arguments())).or(Some(prompt))
}

fn events_file(payload: &Payload, run: &Run) -> Option<String> {
    let id = payload.session().filter(|id| id.chars().all(|c| c.is_ascii_alphanumeric() || c == '-'))?;
    Some(path::join(&run.folder(PROFILE)?, &format!("session-state/{id}/events.jsonl")))
}

fn read(line: &Object) -> Option<Entry> {
    let kind = line.text("type").filter(|_| line.get("agentId").is_none())?;
    let data = || line.object("data");
    Some(match kind.as_str() {
        "session.start" => Entry::Opening { base: None, fork_of: None },
        "session.info" if data().is("infoType", "fork") => {
            // Forked from "TITLE" (PARENT) as "TITLE" (ID). The parent's file says "Forked this session".
            let message = data().text("message").filter(|message| message.starts_with("Forked from"))?;
            let parent =
                message.split('(').filter_map(|part| Some(part.split_once(')')?.0)).find(|id| id.len() == 36)?;
            Entry::Opening { base: None, fork_of: Some(parent.into()) }
        }
        "system.message" => Entry::Instructions(data().text("content")?),
        "user.message" => {
            let (typed, sent) = (data().text("content").unwrap_or_default(), data().text("transformedContent")?);
            let reminders =
                sent.split("<system_reminder>").skip(1).filter_map(|part| part.split("</system_reminder>").next());
            let change = reminders.filter(|text| !typed.contains(text)).filter_map(Change::of).last();
            Entry::Message(Message { change, ..Message::default() })
        }
        "assistant.message" => Entry::Message(Message { is_reply: true, ..Message::default() }),
        "session.compaction_complete" if data().is_true("success") => Entry::Compaction { id: None, kept: Vec::new() },
        "session.compaction_complete" => Entry::FailedCompaction,
        _ => return None,
    })
}

fn live(site: &Site, url: &str, _: &str) -> Result<Process> {
    Ok(site.process(&format!("-s -p hello --disable-builtin-mcps --model gpt-4.1 --session-id={LIVE_SESSION}"))?.with(
        &[
            ("COPILOT_OFFLINE", "true"),
            ("COPILOT_AUTO_UPDATE", "false"),
            ("COPILOT_PROVIDER_BASE_URL", url),
            ("COPILOT_PROVIDER_TYPE", "openai"),
            ("COPILOT_PROVIDER_API_KEY", "none"),
            ("COPILOT_PROVIDER_API_KEY_COMMAND", ""),
            ("COPILOT_PROVIDER_BEARER_TOKEN", ""),
            ("COPILOT_PROVIDER_HEADERS", ""),
            ("COPILOT_PROVIDER_TRANSPORT", ""),
        ],
    ))
}
