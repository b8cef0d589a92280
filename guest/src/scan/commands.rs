//! `ponytail debt` and `ponytail map`.

use super::{SKIPPED, debt, map};
use crate::files::{Machine, Result};
use crate::rules::block::gist;
use crate::settings::{MAP, MARKER, Settings};
use crate::text::{between, excerpt, path};
use crate::wit::chores::Chore;
use crate::wit::scan::{Shortcut, Task};
use serde_json::{Value, json};

pub fn debt(machine: &Machine, chore: &Chore) -> Result<String> {
    let folder = folder(machine, chore)?;
    let settings = machine.with_disk(|disk| {
        disk.work_in(Some(&folder));
        Settings::load(disk, None)
    });
    // A scan for the wrong word would pass in silence.
    if let Some(problem) = settings.problems.iter().find(|problem| problem.message.contains(".json")) {
        return Err(problem.message.clone());
    }
    let notes = machine.walk(&folder, Task::Debt(settings.marker.value.unwrap_or(MARKER.into())))?;
    let shortcuts = debt::shortcuts(notes);
    let entry = |Shortcut { file, line, limit, upgrade }: &Shortcut| json!({ "file": file, "line": line, "limit": limit, "upgrade": upgrade });
    let text = if chore.has("json") {
        format!("{:#}", Value::from_iter(shortcuts.iter().map(entry)))
    } else {
        debt::table(&shortcuts)
    };
    let text = report(machine, chore, text, notes);
    match shortcuts.iter().filter(|shortcut| shortcut.upgrade.is_none() && chore.has("strict")).count() {
        0 => Ok(text),
        count => Err(format!(
            "{count} of the shortcuts do not say when to upgrade; write them as `its limit; when to upgrade`"
        )),
    }
}

pub fn map(machine: &Machine, chore: &Chore) -> Result<String> {
    let (folder, below) = (folder(machine, chore)?, format!(".ponytail/{MAP}"));
    let (file, shown) =
        (path::join(&folder, &below), path::join(chore.words.first().map_or(".", String::as_str), &below));
    let saved = if chore.has("check") || chore.has("write") {
        machine.confine(&folder, &below).map(|()| machine.text(&file))?
    } else {
        String::new()
    };
    let size = if chore.has("check") {
        between(&saved, "<!-- ", " -->").map(Into::into)
    } else {
        machine.variable("PONYTAIL_MAP_CHARS")
    };
    let number = |size: String| {
        size.trim().parse().map_err(|_| format!("PONYTAIL_MAP_CHARS: \"{}\" is not a whole number", excerpt(&size)))
    };
    let characters = size.map_or(Ok(map::CHARACTERS), number)?;
    let notes = machine.walk(&folder, Task::Names)?;
    let text = map::name_map(notes, characters);
    let is_current = gist(&saved) == gist(&text);
    if chore.has("check") {
        return if is_current {
            Ok(format!("{shown} is up to date"))
        } else {
            Err(format!("{shown} is out of date. Run `ponytail map --write`."))
        };
    } else if chore.has("write") {
        if !is_current || !machine.exists(&file) {
            machine.write(&file, format!("{text}\n").as_bytes(), false)?;
        }
        return Ok(report(machine, chore, format!("Wrote {shown}"), notes));
    } else if text.is_empty() {
        machine.warn("No file here uses a name from another, in the languages that the map reads.");
    }
    Ok(report(machine, chore, text, notes))
}

fn folder(machine: &Machine, chore: &Chore) -> Result<String> {
    let typed = chore.words.first().map_or(".", String::as_str);
    let is_folder = |folder: &String| machine.status(folder).is_some_and(|status| status.is_folder);
    Some(machine.absolute(typed)).filter(is_folder).ok_or(format!("{typed} is not a folder"))
}

/// Prints the text and then what was skipped. For a caller that must keep stdout to itself, returns the text.
fn report(machine: &Machine, chore: &Chore, text: String, notes: &[String]) -> String {
    if chore.has("quiet") {
        return text;
    } else if !text.is_empty() {
        machine.say(text);
    }
    let mut reasons: Vec<_> = notes.iter().filter_map(|note| note.strip_prefix(SKIPPED)).collect();
    reasons.sort_unstable();
    let parts: Vec<_> = reasons.chunk_by(PartialEq::eq).map(|same| format!("{} {}", same.len(), same[0])).collect();
    match reasons.len() {
        0 => {}
        count => {
            machine.warn(format!("Skipped {count} file{}: {}.", if count == 1 { "" } else { "s" }, parts.join("; ")))
        }
    }
    String::new()
}
