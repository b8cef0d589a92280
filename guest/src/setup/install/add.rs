//! Puts the plugin into one harness. "Installed" is said only once the harness has said so.

use super::{is_found, is_rival, profiles, take};
use crate::files::Result;
use crate::harness::{Files, Listed, Site};
use crate::setup::layout::{self, Entry};
use crate::text::path;
use crate::wit::chores::Chore;

pub fn add(site: &Site, chore: &Chore) -> Result<String> {
    let Site { machine, harness, folder, .. } = site;
    if !site.dry_run && !is_found(site) {
        machine.which(harness.command)?;
    }
    let entries = layout::plugin(site, chore.option("from"))?;
    if site.dry_run {
        entries.iter().for_each(|entry| machine.say(format!("Would write {}", path::join(folder, &entry.path))));
        return take(site, harness.plugin.add, "").pop().map_or(Ok(String::new()), Err);
    }
    // An earlier install that is broken can make this fail, and the steps below mend that.
    let before = (harness.plugin.list)(site).unwrap_or_default();
    let rivals: Vec<_> = before.iter().filter(|listed| is_rival(site, listed)).collect();
    if let Some(rival) = rivals.first().filter(|_| !chore.has("replace")) {
        let advice = format!("To remove it and keep your settings, run `ponytail install {} --replace`", harness.name);
        return Err(format!(
            "{} is installed, and only one ponytail can work. Nothing was changed. {advice}",
            rival.id
        ));
    }

    lay_out(site, &entries)?;
    let mut failures = Vec::new();
    for rival in &rivals {
        failures.extend(take(site, harness.plugin.remove_other.as_slice(), &rival.id));
    }
    failures.extend(take(site, harness.plugin.add, ""));
    let mut after = read_back(site);
    if after.as_ref().is_ok_and(|ours| ours.as_ref().is_some_and(|ours| is_stale(site, ours))) {
        // It keeps a copy that it will not refresh, or has the plugin from another folder.
        take(site, harness.plugin.remove, "");
        failures = take(site, harness.plugin.add, "");
        after = read_back(site);
    }
    let fault = match after {
        Ok(Some(ours)) if ours.disabled => Some("it lists the plugin as disabled".into()),
        Ok(Some(ours)) => is_stale(site, &ours).then(|| "it still runs another copy of the plugin".into()),
        Ok(None) => Some("it does not list the plugin".into()),
        Err(why) => Some(why),
    };
    if let Some(fault) = fault {
        return Err(failures
            .into_iter()
            .take(2)
            .chain([format!("not installed: {fault}")])
            .collect::<Vec<_>>()
            .join("\n"));
    }
    profiles::set(site, true)?;

    let replaced = rivals.iter().map(|rival| format!("\n  Removed {}.", rival.id));
    let obstacles = (harness.plugin.obstacles)(site)
        .into_iter()
        .map(|it| format!("\n  It will not work yet: {}. {}", it.message, it.fix));
    let mut notes: String = replaced.chain(obstacles).collect();
    if !notes.contains("not work yet") {
        notes += &format!("\n  {}", harness.plugin.next_step);
    }
    Ok(format!("Installed into {}, from {folder}{notes}", harness.title))
}

/// Each file is replaced whole, so an earlier install works at every moment.
fn lay_out(site: &Site, entries: &[Entry]) -> Result {
    let Site { machine, folder, .. } = site;
    entries.iter().filter(|entry| !entry.is_in(machine, folder)).try_for_each(|entry| entry.write(machine, folder))?;
    // What an earlier version or a kill has left. One that is still running goes next time.
    for name in
        machine.list(folder).iter().filter(|name| ![profiles::FILE, "vendor", "node_modules"].contains(&name.as_str()))
    {
        let below = machine.tree(&path::join(folder, name)).into_iter().map(|file| format!("{name}/{file}"));
        let is_used = |path: &String| {
            entries.iter().any(|entry| entry.path == *path || entry.path.starts_with(&format!("{path}/")))
        };
        below
            .chain([name.clone()])
            .filter(|path| !is_used(path))
            .for_each(|path| _ = machine.remove(&path::join(folder, &path)));
    }
    Ok(())
}

fn read_back(site: &Site) -> Result<Option<Listed>> {
    let listed = (site.harness.plugin.list)(site)?;
    match listed.iter().find(|listed| is_rival(site, listed)) {
        Some(rival) => Err(format!("it still lists {}", rival.id)),
        None => Ok(listed.into_iter().find(|listed| listed.id == site.harness.plugin.id)),
    }
}

fn is_stale(site: &Site, ours: &Listed) -> bool {
    let is_same =
        |copy: &String| site.machine.same(&site.machine.system.program, &path::join(copy, site.launch().binary()));
    matches!(site.harness.plugin.files, Files::Manifests(_)) && !ours.copy.as_ref().is_none_or(is_same)
}
