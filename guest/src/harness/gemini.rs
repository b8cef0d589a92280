//! Gemini CLI.

use super::manifest::{self, COMMAND_ABOUT, SECONDS};
use super::*;
use crate::files::Result;
use crate::rules::HEADER;
use crate::session::Change;
use crate::text::json::Object;
use crate::text::{jsonc, path};
use crate::wit::chores::Process;
use crate::wit::setup::Problem;
use serde_json::json;

pub const HARNESS: Harness = Harness {
    name: "gemini",
    title: "Gemini CLI",
    command: "gemini",
    profile: ("GEMINI_CLI_HOME", ".gemini"),
    hooks: Some(HOOKS),
    plugin: Plugin {
        id: "ponytail-wasm",
        files: Files::Manifests(|launch| {
            vec![
                // The hook sees only the expanded prompt, so the prompt is the command itself.
                (
                    "commands/ponytail.toml",
                    format!("description = \"{COMMAND_ABOUT}\"\nprompt = \"/ponytail {{{{args}}}}\"\n"),
                ),
                ("hooks/hooks.json", HOOKS.manifest(launch, "gemini")),
                ("gemini-extension.json", manifest::extension()),
            ]
        }),
        add: &[Step::Do(link), Step::Run("extensions enable ponytail-wasm")],
        remove: &[Step::Run("extensions uninstall ponytail-wasm")],
        list: |site| site.plugins("extensions list --output-format json"),
        remove_other: Some(Step::Run("extensions uninstall ID")),
        obstacles,
        ..claude::PLUGIN
    },
    live: Live::Run { start: live, reads: &["GEMINI.md"], tidy },
};

const HOOKS: Hooks = Hooks {
    events: &[
        ("SessionStart", Event::Start, ""),
        ("BeforeAgent", Event::Prompt, ""),
        ("BeforeTool", Event::Subagent, "invoke_agent"),
        ("PreCompress", Event::Compact, "manual"),
    ],
    // Gemini pastes `${extensionPath}` into a command unquoted, so its hooks get the path from us.
    handler: |launch, words| json!({ "type": "command", "name": "ponytail", "command": launch.in_shell(words), "timeout": SECONDS * 1000 }),
    sent: |payload, _| payload.transcript_has("/chats/session-"),
    escapes_angles: true,
    // Start text is lost after a clear, and in headless runs it stops slash commands from expanding.
    speaks_at_start: |_| false,
    survives_resume,
    typed,
    compacted,
    restarts_after_compaction: false,
    spawn_tool: Some(SpawnTool {
        names: &["invoke_agent"],
        type_key: "agent_name",
        event: "BeforeTool",
        answer_key: "tool_input",
        only_way: true,
    }),
    transcript: Some(Transcript { path: |payload, _| payload.transcript(), read, depth: 0 }),
    ..claude::HOOKS
};

/// Resume leaves out the messages that do not look like the user's own words.
fn survives_resume(prompt: Option<&str>) -> bool {
    let dropped = ["/", "?", "<session_context>", "<hook_context>"];
    prompt.is_some_and(|prompt| !dropped.iter().any(|start| prompt.trim_start().starts_with(start)))
}

/// A headless run puts other start hooks' text in front of the prompt.
fn typed(payload: &Payload) -> Option<String> {
    let whole = payload.prompt()?;
    let mut prompt = whole.as_str();
    while let Some((_, rest)) =
        prompt.strip_prefix("<hook_context>").and_then(|rest| rest.split_once("</hook_context>"))
    {
        prompt = rest.trim_start();
    }
    Some(prompt.into())
}

/// `PreCompress` with `trigger: auto` fires before every model call and says nothing. Where `BeforeModel` is sent to
/// this event, automatic compression shows in its history: a summary, this reply to it, and no rules after them.
fn compacted(payload: &Payload) -> bool {
    const REPLY_TO_SUMMARY: &str = "\"Got it. Thanks for the additional context!";
    let Some(request) = payload.fields.get("llm_request") else { return !payload.fields.is("trigger", "auto") };
    let find = |text: &str, part: &str| memchr::memmem::find(text.as_bytes(), part.as_bytes());
    let start_of_header = HEADER.split('—').next().unwrap_or(HEADER);
    let reply =
        memchr::memmem::find_iter(request.as_bytes(), REPLY_TO_SUMMARY).find(|at| !request[..*at].ends_with('\\'));
    reply.is_some_and(|at| find(&request[at..], start_of_header).is_none())
}

fn read(line: &Object) -> Option<Entry> {
    if let Some(id) = line.text("$rewindTo") {
        return Some(Entry::RewindTo(id));
    } else if line.get("sessionId").is_some() {
        return Some(Entry::Opening { base: None, fork_of: None });
    } else if line.get("$patch").is_some() {
        return Some(Entry::Removal(line.object("$patch").texts("removeIds")));
    }
    let mut message = Message { id: Some(line.text("id")?), is_reply: line.is("type", "gemini"), ..Message::default() };
    if line.is("type", "user") {
        // The first part is the user's own.
        let texts = line.objects("content").skip(1).filter_map(|part| part.text("text"));
        let change = |text: String| Change::of(text.strip_prefix("<hook_context>")?.strip_suffix("</hook_context>")?);
        message.change = texts.filter_map(change).last();
    }
    Some(Entry::Message(message))
}

/// Unlike `install`, a link upgrades in place. Without the variable, `--consent` marks the working folder as trusted.
fn link(site: &Site) -> Result {
    let mut process = site.process("extensions link DIR --consent")?.with(&[("GEMINI_CLI_TRUST_WORKSPACE", "true")]);
    process.folder = Some(site.folder.clone());
    site.apply(&process)
}

fn system_settings(site: &Site) -> String {
    let usual = match site.machine.os() {
        "darwin" => "/Library/Application Support/GeminiCli/settings.json",
        "win32" => r"C:\ProgramData\gemini-cli\settings.json",
        _ => "/etc/gemini-cli/settings.json",
    };
    site.machine.variable("GEMINI_CLI_SYSTEM_SETTINGS_PATH").unwrap_or(usual.into())
}

fn obstacles(site: &Site) -> Vec<Problem> {
    let files = [site.settings_files(&["settings.json"]), vec![system_settings(site)]].concat();
    let names_us = |file: &&String| {
        site.json(file)["hooksConfig"]["disabled"].as_array().is_some_and(|names| names.contains(&"ponytail".into()))
    };
    let named = files.iter().find(names_us).map(|file| {
        Problem::new(format!("hooksConfig.disabled in {file} names our hooks"), "Take \"ponytail\" out of that list.")
    });
    let off = ["/hooksConfig/enabled", "/admin/extensions/enabled"].map(|key| site.blocked_by(&files, key, false));
    off.into_iter().chain([named]).flatten().collect()
}

fn live(site: &Site, url: &str, scratch: &str) -> Result<Process> {
    let (policy, file) = (system_settings(site), path::join(scratch, "settings.json"));
    let mut settings = site.json(&policy);
    if !settings["security"]["auth"].is_null() {
        return Err(format!("{policy} decides where requests go"));
    }
    settings["security"] = json!({ "auth": { "selectedType": "gemini-api-key" } });
    settings["privacy"] = json!({ "usageStatisticsEnabled": false });
    settings["telemetry"] = json!({ "enabled": false });
    site.write(&file, &settings.to_string())?;
    Ok(site.process("-m gemini-2.5-flash -p hello")?.with(&[
        ("GEMINI_CLI_SYSTEM_SETTINGS_PATH", &file),
        ("GEMINI_CLI_TRUST_WORKSPACE", "true"),
        ("GEMINI_CLI_NO_RELAUNCH", "true"),
        ("GEMINI_API_KEY", "none"),
        ("GOOGLE_GEMINI_BASE_URL", url),
        ("GOOGLE_GENAI_USE_VERTEXAI", "false"),
    ]))
}

/// It gives each folder a short name, and keeps the folder's sessions under that.
fn tidy(site: &Site, project: &str) {
    let names = site.at("projects.json");
    if let Some(name) = site.json(&names)["projects"][project]
        .as_str()
        .filter(|name| name.starts_with("project") && !name.contains(['.', '/']))
    {
        ["tmp", "history"].iter().for_each(|folder| _ = site.remove(&site.at(&format!("{folder}/{name}"))));
        // It needs the key, even with nothing under it.
        _ = site.edit(&names, |old| {
            jsonc::remove(old, &["projects"], &|folder, _| folder == project)
                .and_then(|new| if new.contains("projects") { Ok(new) } else { jsonc::set(&new, &["projects"], "{}") })
        });
    }
}
