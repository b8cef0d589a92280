//! Takes the plugin out of one harness, for the profile in force.

use super::{is_found, profiles, take};
use crate::files::Result;
use crate::harness::Site;
use crate::text::{jsonc, path};
use crate::wit::chores::Chore;
use serde_json::Value;

pub fn remove(site: &Site, _: &Chore) -> Result<String> {
    let Site { machine, harness, folder, .. } = site;
    let is_listed =
        || Ok::<_, String>((harness.plugin.list)(site)?.iter().any(|listed| listed.id == harness.plugin.id));
    let (is_there, is_laid_out) = (is_found(site), profiles::is_ours(site));
    // With our folder deleted, some harnesses list nothing and keep an entry for it.
    let is_registered =
        is_there && machine.exists(&site.profile) && (site.is_named_in_profile() || is_listed() == Ok(true));
    if !is_laid_out && !is_registered {
        return Ok(format!("ponytail is not installed in {}", harness.title));
    }
    let mut note = String::new();
    if is_there {
        let failures = take(site, harness.plugin.remove, "");
        if !site.dry_run && is_listed() != Ok(false) {
            return Err(failures
                .into_iter()
                .take(1)
                .chain(["not removed: it may still have the plugin".into()])
                .collect::<Vec<_>>()
                .join("\n"));
        }
    } else if machine.exists(&site.profile) {
        return Err(format!("{folder} was left in place: `{}` is not on PATH", harness.command));
    }

    if harness.hooks.is_some() {
        for name in machine
            .list(&site.profile)
            .iter()
            .filter(|name| [".ponytail-active", ".ponytail-statusline-nudged"].contains(&name.as_str()))
        {
            site.remove(&site.at(name))?;
        }
        let settings = site.at("settings.json");
        let runs_ours = |line: &Value| line["command"].as_str().is_some_and(|command| runs_binary(site, command));
        if runs_ours(&site.json(&settings)["statusLine"]) {
            site.edit(&settings, |old| jsonc::remove(old, &[], &|key, _| key == "statusLine"))?;
            note += &format!(", with the status line in {settings}");
        }
    }
    match &profiles::others(site)[..] {
        [] => {
            site.remove_with_folder(folder)?;
            path::ancestors(folder).nth(2).filter(|_| !site.dry_run).inspect(|ours| machine.remove_if_empty(ours));
        }
        [other, ..] => {
            profiles::set(site, false)?;
            note += &format!(". Its files stay for {other}");
        }
    }
    Ok(if site.dry_run { String::new() } else { format!("Removed from {}{note}.", harness.title) })
}

/// The command may spell the home as `~` or `$HOME`, and the harness may run its own copy.
fn runs_binary(site: &Site, command: &str) -> bool {
    let command = command.replace('\\', "/");
    let own = format!("ponytail/plugins/{}/bin/ponytail", site.harness.name);
    command.contains(&own) || command.contains("/plugins/cache/ponytail-wasm/")
}
