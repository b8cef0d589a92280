//! `ponytail export`.

mod files;
mod merge;
mod plugin;

pub use files::{TARGETS, rule_files};
pub use merge::{holds_rules, merge};

use super::layout::{Content, Entry};
use crate::files::{Machine, Result};
use crate::text::path;
use crate::wit::chores::Chore;

pub fn targets() -> Vec<&'static str> {
    TARGETS.iter().map(|(name, ..)| *name).chain(["plugin"]).collect()
}

pub fn export(machine: &Machine, chore: &Chore) -> Result<String> {
    let words: Vec<_> = chore.words.iter().map(String::as_str).collect();
    let slips = |word: &str, most| {
        targets().iter().any(|target| strsim::osa_distance(&word.to_ascii_lowercase(), target) <= most)
    };
    let (targets, folder) = match &words[..] {
        ["plugin", folder] => (&words[..1], *folder),
        // A folder that exists is a folder, whatever its name. A misspelled target is not made into one.
        [targets @ .., last] if !targets.is_empty() && (machine.exists(&machine.absolute(last)) || !slips(last, 1)) => {
            (targets, *last)
        }
        _ => (&words[..], "."),
    };
    let entries = match targets {
        ["plugin"] if chore.has("level") => {
            return Err(
                "a plugin holds every level; set defaultMode in the project's .ponytail/config.json instead".into()
            );
        }
        ["plugin"] => plugin::entries(machine, &machine.absolute(folder), chore.option("from"))?,
        _ => plan(machine, folder, targets, chore.option("level"))?,
    };
    match &apply(machine, folder, &entries, chore.has("check"))?[..] {
        [] => Ok(String::new()),
        stale => Err(format!("missing or out of date: {}; run this again without --check", stale.join(", "))),
    }
}

/// Every file is planned before any is written, so that a refusal changes nothing. `folder` is as the user typed it.
pub(super) fn plan(machine: &Machine, folder: &str, targets: &[&str], level: Option<&str>) -> Result<Vec<Entry>> {
    let (top, mut entries) = (machine.absolute(folder), Vec::new());
    for target in targets {
        if *target == "plugin" {
            return Err("a plugin goes in a folder of its own; run `ponytail export plugin FOLDER`".into());
        }
        for mut file in machine.with_disk(|disk| rule_files(disk, &top, target, level))? {
            // Cline's older layout has one file where the folder now is.
            if file.path[0] == ".clinerules"
                && machine.status(&path::join(&top, &file.path[0])).is_some_and(|it| !it.is_folder)
            {
                (file.path, file.shared) = (file.path[..1].into(), true);
            }
            let path = file.path.join("/");
            machine.confine(&top, &path)?;
            let old = machine.read(&path::join(&top, &path))?;
            let bytes = merge(&file, old).map_err(|why| format!("{}: {why}", path::join(folder, &path)))?;
            if path == "AGENTS.md" && old != Some(&bytes) {
                warn_of_readers(machine, &top, old.is_none(), &bytes);
            }
            entries.push(Entry { path, content: Content::Bytes(bytes) });
        }
    }
    Ok(entries)
}

/// Writes the entries that differ or, when only checking, returns their paths.
pub(super) fn apply(machine: &Machine, folder: &str, entries: &[Entry], check: bool) -> Result<Vec<String>> {
    let (top, mut stale) = (machine.absolute(folder), Vec::new());
    entries.iter().try_for_each(|entry| machine.confine(&top, &entry.path))?;
    for entry in entries {
        let shown = path::join(folder, &entry.path);
        if entry.is_in(machine, &top) {
            machine.say(format!("{shown} is up to date"));
        } else if check {
            stale.push(shown);
        } else {
            entry.write(machine, &top)?;
            machine.say(format!("Wrote {shown}"));
        }
    }
    Ok(stale)
}

fn warn_of_readers(machine: &Machine, folder: &str, is_new: bool, file: &[u8]) {
    const READ_BY_CODEX: usize = 32 << 10;
    if is_new && machine.exists(&path::join(folder, "CLAUDE.md")) {
        machine.warn(
            "Note: once there is an AGENTS.md, pi, OpenCode 1, Hermes and Zed stop reading CLAUDE.md. \
             To keep it, move its text into AGENTS.md and leave the one line `@AGENTS.md` in CLAUDE.md.",
        );
    }
    if machine.exists(&path::join(folder, "AGENTS.override.md")) {
        machine.warn("Note: Codex reads AGENTS.override.md in place of AGENTS.md, so it will not see these rules.");
    }
    if merge::markers(file).last().is_some_and(|(_, end)| *end > READ_BY_CODEX) {
        machine.warn("Note: Codex reads only the first 32 KiB of AGENTS.md, and the rules end after that. Move the ponytail block up.");
    }
}
