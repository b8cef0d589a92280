//! DeepSeek Harness. Plugins belong to its profiles, so we go into each that exists, or else the two that it ships.

use super::*;
use crate::files::Result;
use crate::text::path;
use crate::wit::chores::Process;
use crate::wit::setup::Problem;
use serde_json::json;

pub const HARNESS: Harness = Harness {
    name: "dsh",
    title: "DeepSeek Harness",
    command: "dsh",
    profile: ("DSH_HOME", ".dsh"),
    hooks: None,
    plugin: Plugin {
        add: &[Step::Do(|site| in_each(site, profiles(site), "add DIR"))],
        remove: &[Step::Do(|site| in_each(site, having(site, ID), "remove ponytail-wasm"))],
        list: |site| {
            let (ours, others) = (having(site, ID), having(site, site::ORIGINAL));
            let listed = site.found(!ours.is_empty(), if others.is_empty() { "" } else { site::ORIGINAL }).into_iter();
            Ok(listed.map(|it| Listed { disabled: it.id == ID && ours.len() < profiles(site).len(), ..it }).collect())
        },
        remove_other: Some(Step::Do(|site| {
            in_each(site, having(site, site::ORIGINAL), &format!("remove {}", site::ORIGINAL))
        })),
        obstacles: |site| having(site, ID).iter().filter_map(|profile| switched_off(site, profile)).collect(),
        ..opencode::PLUGIN
    },
    live: Live::traceless(live, &["AGENTS.md"]),
};

const ID: &str = opencode::PLUGIN.id;

fn manifest(site: &Site, profile: &str) -> String {
    site.at(&format!("profiles/{profile}/package.json"))
}

fn profiles(site: &Site) -> Vec<String> {
    let names =
        site.machine.list(&site.at("profiles")).iter().filter(|name| site.machine.exists(&manifest(site, name)));
    Some(names.cloned().collect::<Vec<_>>())
        .filter(|names| !names.is_empty())
        .unwrap_or(vec!["web".into(), "headless".into()])
}

fn having(site: &Site, package: &str) -> Vec<String> {
    let bundles = |profile: &str| site.json(&manifest(site, profile))["dsh"]["profile"]["bundles"].as_array().cloned();
    profiles(site)
        .into_iter()
        .filter(|profile| bundles(profile).is_some_and(|all| all.contains(&package.into())))
        .collect()
}

fn in_each(site: &Site, profiles: Vec<String>, words: &str) -> Result {
    profiles.into_iter().try_for_each(|profile| {
        let mut process = site.process(&format!("plugin --profile {words}"))?;
        process.arguments.insert(2, profile);
        site.apply(&process)
    })
}

/// The merged config is YAML, with one `- id:` item for each plugin.
fn switched_off(site: &Site, profile: &str) -> Option<Problem> {
    let mut process = site.process("--dump-config --profile").ok()?;
    process.arguments.push(profile.into());
    let problem = |why: String| {
        Problem::new(why, format!("Mend or remove ponytail's entry in the patch files of {}.", site.profile))
    };
    let config = site.machine.run(&Process { seconds: 10, ..process });
    match config.map(|config| config.split("\n- ").find(|item| item.starts_with("id: ponytail\n"))) {
        Ok(Some(item)) if !item.contains("\n  disabled: true") => None,
        Ok(_) => Some(problem(format!("profile {profile} has the plugin switched off"))),
        Err(why) => Some(problem(why)),
    }
}

fn live(site: &Site, url: &str, scratch: &str) -> Result<Process> {
    if !having(site, ID).contains(&"headless".into()) {
        return Err("only its headless profile can be run, and ponytail is not in that".into());
    }
    let off = ["session-title-llm", "session-log-deepseek", "plugin-package-inventory-deepseek", "settings"];
    let mut patch = Vec::from(off.map(|id| json!({ "id": id, "disabled": true })));
    patch.extend([
        json!({ "id": "agent-default-model", "config": { "provider": "deepseek-official", "model": "deepseek-v4-flash" } }),
        json!({ "id": "llm-deepseek", "config": { "baseURL": url, "apiKeyEnv": "PONYTAIL_NO_KEY" } }),
        json!({ "id": "session-persistence-jsonl", "config": { "root": path::join(scratch, "sessions") } }),
    ]);
    let file = path::join(scratch, "patch.yml");
    site.write(&file, &json!(patch).to_string())?;
    let mut process = site.process("--profile headless --patch")?;
    process.arguments.extend([file, "hello".into()]);
    Ok(process.with(&[("DEEPSEEK_BASE_URL", url), ("PONYTAIL_NO_KEY", "none"), ("DSH_TELEMETRY_DISABLED", "1")]))
}
