//! Claude Code, whose hook contract the others started from.

use super::manifest::{self, shell_handler};
use super::*;
use crate::files::Result;
use crate::rules::MAX_INJECTED;
use crate::session::Change;
use crate::text::json::Object;
use crate::text::{between, path};
use crate::wit::chores::Process;
use crate::wit::setup::Problem;
use serde_json::{Value, json};

pub const HARNESS: Harness = Harness {
    name: "claude",
    title: "Claude Code",
    command: "claude",
    profile: PROFILE,
    hooks: Some(OWN_HOOKS),
    plugin: Plugin {
        files: Files::Manifests(|launch| {
            vec![
                manifest::command_skill(),
                ("hooks/claude.json", OWN_HOOKS.manifest(launch, "claude")),
                (".claude-plugin/plugin.json", manifest::plugin("hooks/claude.json")),
                (".claude-plugin/marketplace.json", manifest::marketplace()),
            ]
        }),
        obstacles,
        ..PLUGIN
    },
    live: Live::traceless(live, &["CLAUDE.md", "AGENTS.md"]),
};

const PROFILE: (&str, &str) = ("CLAUDE_CONFIG_DIR", ".claude");

const OWN_HOOKS: Hooks = Hooks {
    handler: |launch, words| match launch.folder {
        Some(_) => launch.direct("CLAUDE_PLUGIN_ROOT", words),
        // Other harnesses install a team's plugin too, and drop `args`.
        None => shell_handler(format!("\"${{CLAUDE_PLUGIN_ROOT}}/bin/ponytail\" {}", words.join(" "))),
    },
    stop: Some(|text| json!({ "continue": false, "stopReason": text })),
    typed,
    transcript: Some(Transcript { path: |payload, _| payload.transcript(), read, depth: 0 }),
    flags: PROFILE,
    offers_status_line: true,
    ..HOOKS
};

/// What the harnesses that copy this contract have in common.
pub const HOOKS: Hooks = Hooks {
    events: &[
        ("SessionStart", Event::Start, ""),
        ("UserPromptSubmit", Event::Prompt, ""),
        ("SubagentStart", Event::Subagent, ""),
        ("PreCompact", Event::Compact, ""),
    ],
    handler: |launch, words| shell_handler(launch.in_system_shell(words)),
    sent: |_, _| false,
    borrows_plugins: false,
    envelope: Envelope::Nested,
    prompt_room: MAX_INJECTED,
    escapes_angles: false,
    stop: None,
    speaks_at_start: |_| true,
    late_starts: &["new"],
    survives_resume: |_| true,
    process: "",
    typed: |payload| payload.prompt(),
    compacted: |_| true,
    restarts_after_compaction: true,
    children_look_typed: false,
    spawn_tool: None,
    transcript: None,
    instructions: &[],
    flags: ("", ""),
    offers_status_line: false,
};

pub const PLUGIN: Plugin = Plugin {
    id: "ponytail@ponytail-wasm",
    files: Files::Runner,
    add: &[
        Step::Run("plugin marketplace add DIR"),
        Step::Run("plugin install ponytail@ponytail-wasm"),
        Step::Run("plugin enable ponytail@ponytail-wasm"),
    ],
    remove: &[
        Step::Run("plugin uninstall ponytail@ponytail-wasm"),
        Step::Run("plugin marketplace remove ponytail-wasm"),
        // It would keep its copy, with the runner in it, for days.
        Step::Do(|site| site.remove_with_folder(&site.at("plugins/cache/ponytail-wasm"))),
    ],
    list: |site| site.plugins("plugin list --json"),
    remove_other: Some(Step::Run("plugin uninstall ID")),
    obstacles: |site| {
        Vec::from_iter(site.blocked_by(&site.settings_files(&["settings.json"]), "/disableAllHooks", true))
    },
    next_step: "Start a new session. Type /ponytail to see the level.",
};

pub fn typed(payload: &Payload) -> Option<String> {
    let prompt = payload.prompt()?;
    // A finished background agent reports through the prompt event, and would end a review.
    if prompt.starts_with("<task-notification>") {
        return None;
    }
    let prompt = without_editor_blocks(&prompt);
    // Tags count only at the very start: further in, they are a pasted transcript.
    let name = prompt.starts_with("<command-").then(|| between(prompt, "<command-name>", "</command-name>")).flatten();
    Some(name.map_or(prompt.into(), |name| {
        let arguments = between(prompt, "<command-args>", "</command-args>").unwrap_or_default();
        format!("/{} {arguments}", name.trim().trim_start_matches('/'))
    }))
}

/// Editors put blocks of their own round what the user typed.
fn without_editor_blocks(mut prompt: &str) -> &str {
    const TAGS: [&str; 4] = ["ide_opened_file", "ide_selection", "ide_diagnostics", "system-reminder"];
    let trailing =
        |text: &str, tag: &str| text.trim_end().strip_suffix(&format!("</{tag}>"))?.rfind(&format!("<{tag}>"));
    while let Some(start) = TAGS.iter().find_map(|tag| trailing(prompt, tag)) {
        prompt = &prompt[..start];
    }
    // The last closing tag, since a selection can quote one.
    while let Some(tag) = TAGS.iter().find(|tag| prompt.trim_start().starts_with(&format!("<{tag}>"))) {
        prompt = prompt.rsplit_once(&format!("</{tag}>")).unwrap_or_default().1.trim_start();
    }
    prompt
}

fn read(line: &Object) -> Option<Entry> {
    let id = Some(line.text("uuid").filter(|_| !line.is_true("isSidechain"))?);
    if line.is("subtype", "compact_boundary") {
        return Some(Entry::Compaction {
            id,
            kept: line.object("compactMetadata").object("preservedMessages").texts("uuids"),
        });
    }
    let mut message =
        Message { id, parent: line.text("parentUuid").map_or(Parent::None, Parent::Id), ..Message::default() };
    message.fork_of = line.object("forkedFrom").text("sessionId").or_else(|| line.text("requestSessionId"));
    if line.is("type", "assistant") {
        message.is_reply = true;
        message.time = line.text("timestamp").filter(|_| !line.object("message").is("model", "<synthetic>"));
    } else if line.is_of_type("attachment", "hook_additional_context") {
        let attachment = line.object("attachment");
        message.change = attachment.texts("content").iter().rev().find_map(|text| Change::of(text));
        message.awaits_reply = attachment.is("hookEvent", "UserPromptSubmit");
    }
    Some(Entry::Message(message))
}

/// An administrator's settings, which beat all others.
fn policies(site: &Site) -> Vec<String> {
    let folder = match site.machine.os() {
        "darwin" => "/Library/Application Support/ClaudeCode",
        "win32" => r"C:\Program Files\ClaudeCode",
        _ => "/etc/claude-code",
    };
    let parts = path::join(folder, "managed-settings.d");
    let parts = site.machine.list(&parts).iter().map(|name| path::join(&parts, name));
    [site.at("remote-settings.json"), path::join(folder, "managed-settings.json")].into_iter().chain(parts).collect()
}

fn obstacles(site: &Site) -> Vec<Problem> {
    let policies = policies(site);
    let files = [site.settings_files(&["settings.json", "settings.local.json"]), policies.clone()].concat();
    let switched_off = |name: &str| {
        let is_set = site.machine.variable(name).is_some_and(|value| !["0", "false"].contains(&value.as_str()));
        is_set.then(|| Problem::new(format!("{name} is set, so it loads no plugin"), "Unset that variable."))
    };
    let problems = [
        site.blocked_by(&files, "/disableAllHooks", true),
        site.blocked_by(&policies, "/allowManagedHooksOnly", true),
        site.blocked_by(&files, "/enabledPlugins/ponytail@ponytail-wasm", false),
        switched_off("CLAUDE_CODE_SIMPLE"),
        switched_off("CLAUDE_CODE_SAFE_MODE"),
    ];
    problems.into_iter().flatten().collect()
}

fn live(site: &Site, url: &str, scratch: &str) -> Result<Process> {
    let routes = |file: &&String| {
        ["ANTHROPIC_", "CLAUDE_CODE_USE_", "forceLogin", "_PROXY"].iter().any(|it| site.machine.text(file).contains(it))
    };
    if let Some(file) = policies(site).iter().find(routes) {
        return Err(format!("{file} decides where requests go"));
    }
    let mut variables = vec![
        ("ANTHROPIC_BASE_URL", url),
        ("ANTHROPIC_API_KEY", "none"),
        ("ANTHROPIC_AUTH_TOKEN", "none"),
        ("ANTHROPIC_UNIX_SOCKET", ""),
        ("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1"),
        ("CLAUDE_CODE_MAX_RETRIES", "0"),
        ("NO_PROXY", "127.0.0.1"),
        ("no_proxy", "127.0.0.1"),
    ];
    let clouds = ["BEDROCK", "VERTEX", "FOUNDRY", "MANTLE", "ANTHROPIC_AWS", "GATEWAY"]
        .map(|name| format!("CLAUDE_CODE_USE_{name}"));
    variables.extend(clouds.iter().map(|name| (name.as_str(), "")));
    // The user's settings beat the environment, and these beat the user's.
    let (file, env) = (path::join(scratch, "settings.json"), Value::from_iter(variables.iter().copied()));
    site.write(&file, &json!({ "env": env }).to_string())?;
    let mut process =
        site.process("-p hello --no-session-persistence --strict-mcp-config --settings")?.with(&variables);
    process.arguments.push(file);
    Ok(process)
}
