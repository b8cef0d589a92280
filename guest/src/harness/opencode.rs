//! OpenCode 1 and 2. Neither can both add and remove a folder by command, so we edit the list in its config.

use super::*;
use crate::files::Result;
use crate::text::{jsonc, path};
use crate::wit::chores::Process;
use crate::wit::setup::Problem;
use serde_json::{Value, json};

pub const HARNESS: Harness = Harness {
    name: "opencode",
    title: "OpenCode",
    command: "opencode",
    profile: ("XDG_CONFIG_HOME", ".config/opencode"),
    hooks: None,
    plugin: PLUGIN,
    live: Live::traceless(live, &["AGENTS.md"]),
};

pub const PLUGIN: Plugin = Plugin {
    id: "ponytail-wasm",
    files: Files::JsPackage,
    add: &[Step::Do(add)],
    remove: &[Step::Do(|site| take_out(site, &|entry| is_ours(site, entry)))],
    list,
    remove_other: Some(Step::Do(|site| take_out(site, &|entry| entry.contains(site::ORIGINAL)))),
    obstacles: |site| {
        let name = format!("{}_PURE", site.harness.name.to_ascii_uppercase());
        let is_set = site.machine.variable(&name).is_some_and(|value| ["1", "true"].contains(&value.as_str()));
        Vec::from_iter(
            is_set.then(|| Problem::new(format!("{name} is set, so it loads no plugin"), "Unset that variable.")),
        )
    },
    next_step: "Restart it. Type /ponytail to see the level.",
};

fn is_second(site: &Site) -> Result<bool> {
    Ok(!site.dry_run && site.harness.name == HARNESS.name && site.query("--version")?.starts_with("opencode v"))
}

/// The one that wins comes first.
fn configs(site: &Site) -> Vec<String> {
    let mut names = vec![site.harness.name, "opencode"];
    names.dedup();
    names.iter().flat_map(|name| [".jsonc", ".json"].map(|ending| site.at(&format!("{name}{ending}")))).collect()
}

/// An entry is a name or a path, alone or with its options.
fn name(entry: &Value) -> &str {
    entry.as_str().or(entry[0].as_str()).or(entry["package"].as_str()).unwrap_or_default()
}

fn is_ours(site: &Site, entry: &str) -> bool {
    let last = entry.trim_end_matches(['/', '\\']).rsplit(['/', '\\']).next().unwrap_or_default();
    entry == site.folder || entry == path::to_url(&site.folder) || last.split('@').next() == Some(PLUGIN.id)
}

fn take_out(site: &Site, is_it: &dyn Fn(&str) -> bool) -> Result {
    let without = |text: String, key: &&str| jsonc::remove(&text, &[key], &|_, entry| is_it(name(entry)));
    configs(site).iter().try_for_each(|file| {
        site.edit(file, |old| {
            let new = ["plugin", "plugins"].iter().try_fold(old.into(), without)?;
            Ok(if new == old { new } else { jsonc::unless_bare(new, "{}") })
        })
    })
}

fn add(site: &Site) -> Result {
    let key = if is_second(site)? { "plugins" } else { "plugin" };
    let files = configs(site);
    let entries = |file: &String| site.json(file)[key].as_array().cloned();
    if files.iter().filter_map(entries).flatten().any(|entry| name(&entry) == site.folder) {
        return Ok(());
    }
    // One that was added by name or from a checkout would be a second copy.
    take_out(site, &|entry| is_ours(site, entry))?;
    // One file's list replaces another's.
    let file = files
        .iter()
        .find(|file| entries(file).is_some())
        .or_else(|| files.iter().find(|file| site.machine.exists(file)));
    site.edit(file.unwrap_or(&files[1]), |old| jsonc::push(old, &[key], &Value::from(site.folder.as_str()).to_string()))
}

fn list(site: &Site) -> Result<Vec<Listed>> {
    let lists = configs(site)
        .into_iter()
        .map(|file| site.json(&file))
        .flat_map(|config| [config["plugin"].clone(), config["plugins"].clone()]);
    let entries: Vec<_> = lists.filter_map(|list| list.as_array().cloned()).flatten().collect();
    let names: Vec<_> = entries.iter().map(name).collect();
    let mut listed = site.found(false, &names.join(" "));
    if let Some(ours) = names.iter().find(|name| is_ours(site, name)) {
        // Only version 1 can say, without a server, what its files come to.
        let merged = if is_second(site)? { None } else { Some(site.query_json("debug config")?["plugin"].to_string()) };
        let disabled = merged
            .map_or(names.iter().any(|name| ["-ponytail-wasm", "-*"].contains(name)), |all| !all.contains("ponytail"));
        listed.push(Listed {
            id: PLUGIN.id.into(),
            disabled,
            copy: (*ours != site.folder).then(|| site.profile.clone()),
        });
    }
    Ok(listed)
}

/// With a scratch data folder, which holds its sessions and its logins.
pub fn live(site: &Site, url: &str, scratch: &str) -> Result<Process> {
    let name = site.harness.name;
    if site.machine.exists(&format!("/etc/{name}")) {
        return Err(format!("/etc/{name} may decide where requests go"));
    }
    let model = "ponytail-doctor/none";
    let options = json!({ "baseURL": url, "apiKey": "none" });
    let provider = json!({ "npm": "@ai-sdk/openai-compatible", "options": options, "models": { "none": {} } });
    let config = json!({
        "model": model, "small_model": model, "share": "disabled",
        "enabled_providers": ["ponytail-doctor"], "provider": { "ponytail-doctor": provider },
    });
    let own = |rest: &str| format!("{}_{rest}", name.to_ascii_uppercase());
    let standalone = if is_second(site)? { " --standalone" } else { "" };
    Ok(site.process(&format!("run{standalone} -m {model} --title doctor hello"))?.with(&[
        (&own("CONFIG_CONTENT"), &config.to_string()),
        (&own("DISABLE_AUTOUPDATE"), "1"),
        (&own("DISABLE_MODELS_FETCH"), "1"),
        ("XDG_DATA_HOME", scratch),
    ]))
}
