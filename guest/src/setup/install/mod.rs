//! `ponytail install` and `uninstall`.

mod add;
pub(super) mod profiles;
mod remove;

use crate::files::{Machine, Result};
use crate::harness::{ALL, Harness, Listed, Site, Step};
use crate::wit::chores::Chore;

pub fn install(machine: &Machine, chore: &Chore) -> Result<String> {
    each(machine, chore, "Install into", is_found, add::add)
}

pub fn uninstall(machine: &Machine, chore: &Chore) -> Result<String> {
    each(machine, chore, "Remove from", |site| site.machine.exists(&site.folder), remove::remove)
}

/// An editor need not be on `PATH`. Nor need we run it, where it has no plugin command.
pub(super) fn is_found(site: &Site) -> bool {
    let is_edited =
        || site.harness.hooks.is_some() && site.harness.plugin.add.iter().all(|step| matches!(step, Step::Do(_)));
    site.machine.which(site.harness.command).is_ok() || is_edited() && site.machine.exists(&site.profile)
}

/// Another plugin that brings the rules: the original, or ours from somewhere else.
pub(super) fn is_rival(site: &Site, listed: &Listed) -> bool {
    let name = listed.id.rsplit(['/', '\\', ':']).next().and_then(|last| last.split('@').next()).unwrap_or_default();
    listed.id != site.harness.plugin.id && ["ponytail", "ponytail.git", "ponytail-wasm"].contains(&name)
}

/// What went wrong. `ID` in a command stands for `id`.
fn take(site: &Site, steps: &[Step], id: &str) -> Vec<String> {
    let take = |step: &Step| match step {
        Step::Do(work) => work(site),
        Step::Run(words) => {
            let mut process = site.process(words)?;
            process.arguments.iter_mut().filter(|word| *word == "ID").for_each(|word| *word = id.into());
            site.apply(&process)
        }
    };
    let mut failures: Vec<String> = Vec::new();
    for step in steps {
        // One that hangs would hang again.
        if !failures.last().is_some_and(|why| why.contains("did not end within")) {
            failures.extend(take(step).err());
        }
    }
    failures
}

/// One harness's failure does not stop the others.
fn each(
    machine: &Machine,
    chore: &Chore,
    verb: &str,
    applies: fn(&Site) -> bool,
    work: fn(&Site, &Chore) -> Result<String>,
) -> Result<String> {
    let site = |harness| Site::new(machine, harness, chore.has("dry-run"));
    let names = match &chore.words[..] {
        [] => choose(machine, chore, verb, &|harness| Ok(applies(&site(harness)?)))?,
        [name] => {
            let harness = Harness::named(name)?;
            return site(harness)
                .and_then(|site| work(&site, chore))
                .map_err(|why| format!("{}: {why}", harness.title));
        }
        names => names.into(),
    };
    let mut failures = Vec::new();
    for name in names {
        match machine.other(Chore { words: vec![name], ..chore.clone() }) {
            Ok(text) if text.is_empty() => {}
            Ok(text) => machine.say(text),
            Err(why) => failures.push(why),
        }
    }
    if failures.is_empty() { Ok(String::new()) } else { Err(failures.join("\nponytail: ")) }
}

fn choose(
    machine: &Machine,
    chore: &Chore,
    verb: &str,
    applies: &dyn Fn(&'static Harness) -> Result<bool>,
) -> Result<Vec<String>> {
    let mut found = Vec::new();
    for harness in ALL {
        found.extend(applies(harness)?.then_some(harness));
    }
    let names =
        |list: &mut dyn Iterator<Item = &Harness>| list.map(|harness| harness.name).collect::<Vec<_>>().join(", ");
    if found.is_empty() {
        return Err(format!("found no harness; name one of {}", names(&mut ALL.iter())));
    }
    machine.say(format!("Found: {}", names(&mut found.iter().copied())));
    let mut chosen = Vec::new();
    for harness in found {
        let answer = if chore.has("dry-run") {
            Some(String::new())
        } else {
            machine.ask(format!("{verb} {}? [Y/n] ", harness.title))
        };
        let answer = answer.ok_or("no answer, so nothing was changed; name the harness as an argument")?;
        chosen.extend(
            ["", "y", "yes"].contains(&answer.trim().to_ascii_lowercase().as_str()).then(|| harness.name.into()),
        );
    }
    Ok(chosen)
}
