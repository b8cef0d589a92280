//! `ponytail init` and `ponytail check`, for a repository that a team shares.

use super::export::{self, TARGETS};
use super::inspect::inspect_settings;
use super::layout::Entry;
use crate::Level;
use crate::files::{Machine, Result};
use crate::settings::{self, BUILT_IN, CONFIG, LOCAL_CONFIG, MAP, Settings};
use crate::text::{excerpt, jsonc, path};
use crate::wit::chores::Chore;
use crate::wit::scan::Task;
use serde_json::Value;

/// Files that show that a repository is used with a target's editor, beside the target's own folder.
const SIGNS: [(&str, &str); 3] =
    [("cursor", ".cursorrules"), ("windsurf", ".windsurfrules"), ("copilot", ".github/instructions")];

fn settings_in(machine: &Machine, folder: &str) -> Settings {
    machine.with_disk(|disk| {
        disk.work_in(Some(folder));
        Settings::of_project(disk)
    })
}

pub fn init(machine: &Machine, chore: &Chore) -> Result<String> {
    let (folder, below) = (&machine.system.folder, |name: &str| format!(".ponytail/{name}"));
    let level = chore.option("level").map(Level::parse).transpose()?;
    if let Some(level) = level.filter(|level| !Level::GRADED.contains(level)) {
        return Err(format!("level {level} has no rules to export; use --level lite, full or ultra"));
    }
    let named: Vec<_> = chore.words.iter().map(|word| word.to_ascii_lowercase()).collect();
    if let Some(word) = named.iter().find(|word| TARGETS.iter().all(|(name, ..)| name != word)) {
        return Err(format!(
            "\"{}\" is not a target; use {}",
            excerpt(word),
            TARGETS.map(|(name, ..)| name).join(", ")
        ));
    }
    let [config, schema, ignore] = [CONFIG, "schema.json", ".gitignore"].map(below);
    [&config, &schema, &ignore].into_iter().try_for_each(|file| machine.confine(folder, file))?;
    let before = settings_in(machine, folder);
    if let Some(problem) = before.problems.first() {
        return Err(problem.message.clone());
    }
    let is_new = !machine.exists(&machine.absolute(".ponytail"));
    let is_nested = is_new && (before.default.source != BUILT_IN || !before.project_rules.is_empty());
    let mut targets = if is_new { Vec::new() } else { before.export.value };
    if targets.is_empty() && named.is_empty() {
        targets = in_use(machine);
    }
    for name in named {
        targets.extend((!targets.contains(&name)).then_some(name));
    }
    let names: Vec<_> = targets.iter().map(String::as_str).collect();
    let level = level.or((!is_nested && before.default.source == BUILT_IN).then_some(Level::Full));
    let exports = export::plan(machine, ".", &names, level.map(Level::name))?;

    // Each goes in at the top, so the last comes first.
    let wanted = [
        ("export", Some(names.into()), true),
        ("defaultMode", level.map(|level| level.name().into()), true),
        ("inherit", is_nested.then_some(true.into()), false),
        ("$schema", Some("./schema.json".into()), false),
    ];
    let edit = |old: &str| {
        let keys = jsonc::parse(old)?;
        wanted.iter().try_fold(old.to_owned(), |text, (key, value, replaces): &(&str, Option<Value>, bool)| match value
        {
            Some(value) if keys.get(*key).is_none_or(|old| *replaces && old != value) => {
                jsonc::set(&text, &[key], &value.to_string().replace("\",\"", "\", \""))
            }
            _ => Ok(text),
        })
    };
    let mut entries = vec![
        Entry::edited(machine, folder, &config, edit)?,
        Entry::edited(machine, folder, &schema, |old| {
            let is_current = old.parse::<Value>().is_ok_and(|old| old == settings::schema());
            Ok(if is_current { old.into() } else { format!("{:#}\n", settings::schema()) })
        })?,
        Entry::edited(machine, folder, &ignore, |old| {
            Ok(if old.lines().any(|line| line.trim() == LOCAL_CONFIG) {
                old.into()
            } else {
                format!("{LOCAL_CONFIG}\n{old}")
            })
        })?,
    ];
    entries.extend(exports);
    export::apply(machine, ".", &entries, false)?;
    Ok("Commit these files, and add `ponytail check` to your CI. Rules of your own go in .ponytail/rules.md.".into())
}

fn in_use(machine: &Machine) -> Vec<String> {
    let is_used = |(name, file, _): &&(&str, &str, _)| {
        let own = if ["copilot", "skills"].contains(name) { file } else { file.split('/').next().unwrap_or(file) };
        let others = SIGNS.iter().filter(|(target, _)| target == name).map(|(_, sign)| *sign);
        others.chain([own]).any(|sign| machine.exists(&machine.absolute(sign)))
    };
    let used: Vec<_> = TARGETS.iter().filter(is_used).map(|(name, ..)| (*name).into()).collect();
    if used.is_empty() { vec![TARGETS[0].0.into()] } else { used }
}

/// Checks the nearest project, and every one below the working folder.
pub fn check(machine: &Machine, _: &Chore) -> Result<String> {
    let here = &machine.system.folder;
    let is_top = |folder: &str| [".ponytail", ".git"].iter().any(|name| machine.exists(&path::join(folder, name)));
    let nearest = path::ancestors(here).take(64).enumerate().find(|(_, folder)| is_top(folder));
    let nearest = nearest.filter(|(_, folder)| machine.exists(&path::join(folder, ".ponytail")));
    let mut folders =
        Vec::from_iter(nearest.map(|(up, _)| if up == 0 { ".".into() } else { vec![".."; up].join("/") }));
    folders.extend(
        machine.walk(here, Task::Projects)?.iter().filter_map(|file| Some(file.rsplit_once("/.ponytail/")?.0.into())),
    );
    if folders.is_empty() {
        return Err("there is no .ponytail folder here; run `ponytail init`".into());
    }
    let checks = folders.iter().map(|folder| machine.other(Chore::new("check-project", &[folder], &[])));
    let mut problems: Vec<_> = checks.filter_map(Result::err).collect();
    problems.dedup();
    if problems.is_empty() { Ok("No problems.".into()) } else { Err(problems.join("\nponytail: ")) }
}

pub fn check_project(machine: &Machine, chore: &Chore) -> Result<String> {
    let folder = chore.words.first().map_or(".", String::as_str);
    let top = machine.absolute(folder);
    let settings = settings_in(machine, &top);
    let mut problems: Vec<_> = inspect_settings(&settings)
        .problems
        .iter()
        .map(|it| format!("{}. {}", it.message.trim_end_matches('?'), it.fix))
        .collect();
    settings.notes.iter().for_each(|note| machine.warn(format!("Note: {}. {}", note.message, note.fix)));
    if problems.is_empty() {
        let targets: Vec<_> = settings.export.value.iter().map(String::as_str).collect();
        let stale = export::plan(machine, folder, &targets, None)
            .and_then(|entries| export::apply(machine, folder, &entries, true));
        let advise = |file: String| {
            format!(
                "{file} is missing or out of date. Run `ponytail init` in {}.",
                if folder == "." { "this folder" } else { folder }
            )
        };
        problems.extend(stale.map_or_else(|why| vec![why], |stale| stale.into_iter().map(advise).collect()));
    }
    if machine.exists(&path::join(&top, &format!(".ponytail/{MAP}"))) {
        problems.extend(machine.other(Chore::new("map", &[folder], &["check"])).map(|text| machine.say(text)).err());
    }
    if problems.is_empty() { Ok(String::new()) } else { Err(problems.join("\nponytail: ")) }
}
