//! pi.

use super::*;
use crate::files::Result;
use crate::text::path;
use crate::wit::chores::Process;
use crate::wit::setup::Problem;
use serde_json::json;

pub const HARNESS: Harness = Harness {
    name: "pi",
    title: "pi",
    command: "pi",
    profile: ("PI_CODING_AGENT_DIR", ".pi/agent"),
    hooks: None,
    plugin: Plugin {
        add: &[Step::Run("install DIR")],
        remove: &[Step::Run("remove DIR")],
        list,
        remove_other: Some(Step::Run("remove ID")),
        obstacles,
        ..opencode::PLUGIN
    },
    live: Live::traceless(live, &["AGENTS.md", "CLAUDE.md"]),
};

/// Each package is a line with its source, and below it one with its folder.
fn list(site: &Site) -> Result<Vec<Listed>> {
    let lines: Vec<_> = site.query("list")?.lines().collect();
    let listed = |(at, line): (usize, &&str)| {
        let source = line.strip_prefix("  ").filter(|line| !line.starts_with(' '))?.trim_end_matches(" (filtered)");
        let folder = lines.get(at + 1).and_then(|line| line.strip_prefix("    ")).filter(|_| source.starts_with('.'));
        let is_ours = source.replace('\\', "/").ends_with("ponytail/plugins/pi");
        Some(Listed {
            id: if is_ours { HARNESS.plugin.id } else { folder.unwrap_or(source) }.into(),
            ..Listed::default()
        })
    };
    Ok(lines.iter().enumerate().filter_map(listed).collect())
}

fn obstacles(site: &Site) -> Vec<Problem> {
    let file = site.at("settings.json");
    let packages = site.json(&file)["packages"].as_array().cloned().unwrap_or_default();
    let ours = packages.iter().filter(|it| it["source"].as_str().is_some_and(|source| source.contains("ponytail")));
    let filters = ours.filter_map(|package| package["extensions"].as_array());
    let excluded = filters.filter(|list| {
        list.is_empty() || list.iter().any(|it| it.as_str().is_some_and(|it| it.starts_with(['-', '!'])))
    });
    excluded.map(|_| Problem::new(format!("{file} filters our extension out"), "Turn it on in `pi config`.")).collect()
}

/// An extension that adds a provider for the recorder. Oh My Pi loads the same.
pub fn provider(site: &Site, url: &str, scratch: &str) -> Result<String> {
    let model = json!({
        "id": "none", "name": "none", "reasoning": false, "input": ["text"], "contextWindow": 128_000, "maxTokens": 4096,
        "cost": { "input": 0, "output": 0, "cacheRead": 0, "cacheWrite": 0 },
    });
    let provider = json!({ "baseUrl": url, "apiKey": "none", "api": "openai-completions", "models": [model] });
    let file = path::join(scratch, "provider.js");
    site.write(&file, &format!("export default (pi) => pi.registerProvider(\"ponytail-doctor\", {provider});\n"))?;
    Ok(file)
}

fn live(site: &Site, url: &str, scratch: &str) -> Result<Process> {
    let mut process = site.process("--offline --no-session --provider ponytail-doctor --model none -p hello -e")?;
    process.arguments.push(provider(site, url, scratch)?);
    Ok(process)
}
