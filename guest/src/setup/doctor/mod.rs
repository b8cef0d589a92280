//! `ponytail doctor`: the verdict first, then each problem with its fix, then the settings in force.

mod checkup;
mod live;
mod probe;

pub use checkup::examine;

use super::inspect::inspect;
use crate::files::{Machine, Result};
use crate::harness::{ALL, Harness, Site};
use crate::text::path;
use crate::wit::chores::Chore;
use crate::wit::setup::{Inspection, Problem};
use checkup::Checkup;
use serde_json::{Map, Value, json};

const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn doctor(machine: &Machine, chore: &Chore) -> Result<String> {
    let named: Vec<_> = chore.words.iter().map(|name| Harness::named(name)).collect::<Result<_>>()?;
    let flags: &[&str] = if named.is_empty() { &[] } else { &["named"] };
    let harnesses = if named.is_empty() { ALL.iter().collect() } else { named };
    let inspection = machine.with_disk(inspect);
    // Some harnesses take seconds to list their plugins.
    let outcomes =
        machine.others(harnesses.iter().map(|harness| Chore::new("examine", &[harness.name], flags)).collect());
    let mut checkups = Vec::new();
    for (harness, outcome) in harnesses.iter().zip(outcomes) {
        let mut checkup: Checkup = serde_json::from_str(&outcome.clone()?).map_err(|error| error.to_string())?;
        if chore.has("live") {
            live::run(&Site::new(machine, harness, false)?, &mut checkup);
        }
        checkups.push(checkup);
    }

    let of_harness = |checkup: &Checkup| -> Vec<_> {
        checkup
            .problems
            .iter()
            .map(|(message, fix)| Problem::new(format!("{}: {message}", checkup.name), fix))
            .collect()
    };
    let problems: Vec<_> =
        checkups.iter().flat_map(of_harness).chain(unsaved_state(machine)).chain(inspection.problems.clone()).collect();
    let notes = notes(machine, &harnesses, &checkups);
    machine.say(match chore.has("json") {
        true => format!("{:#}", as_json(machine, &inspection, &checkups, &problems, &notes)),
        false => as_text(machine, &inspection, &checkups, &problems, &notes),
    });
    match problems.len() {
        0 => Ok(String::new()),
        count => Err(format!("found {count} problem{}", if count == 1 { "" } else { "s" })),
    }
}

fn unsaved_state(machine: &Machine) -> Option<Problem> {
    let tried = machine.system.state.as_ref().ok_or("there is no state folder".into()).and_then(|folder| {
        let missing: Vec<_> = path::ancestors(folder).take_while(|folder| !machine.exists(folder)).collect();
        let file = path::join(folder, "doctor");
        let result = machine.write(&file, b"doctor", false).and_then(|()| machine.remove(&file));
        missing.into_iter().for_each(|folder| machine.remove_if_empty(folder));
        result
    });
    let fix = "Make that folder writable, or set XDG_STATE_HOME to one that is.";
    tried.err().map(|why| Problem::new(format!("a session's level cannot be saved: {why}"), fix))
}

/// What the user should know, though the rules arrive.
fn notes(machine: &Machine, harnesses: &[&Harness], checkups: &[Checkup]) -> Vec<Problem> {
    let (mut notes, rules) = machine.with_disk(|disk| {
        let settings = crate::settings::Settings::load(disk, None);
        (settings.notes.clone(), crate::rules::Rules::new(&settings, settings.default.value, false).text())
    });
    let escapes = |(harness, checkup): &(&&Harness, &Checkup)| {
        checkup.installed == Some(true)
            && harness.hooks.as_ref().is_some_and(|hooks| hooks.escapes_angles)
            && rules.contains(['<', '>'])
    };
    notes.extend(harnesses.iter().zip(checkups).filter(escapes).map(|(harness, _)| {
        let message = format!("{} gives the model &lt; and &gt; for the < and > in your rules", harness.title);
        Problem::new(message, "Reword those lines in rules.md.")
    }));
    if rules.is_empty() {
        notes.push(Problem::new(
            "the default level is off, so a new session gets no rules",
            "Type /ponytail on in it, or run `ponytail default full`.",
        ));
    }
    notes
}

fn as_json(
    machine: &Machine,
    inspection: &Inspection,
    checkups: &[Checkup],
    problems: &[Problem],
    notes: &[Problem],
) -> Value {
    let settings =
        inspection.settings.iter().map(|row| (row.key.clone(), json!({ "value": row.value, "source": row.source })));
    let list = |problems: &[Problem]| {
        Value::from_iter(problems.iter().map(|it| json!({ "message": it.message, "fix": it.fix })))
    };
    let harnesses = checkups.iter().map(|checkup| json!(Checkup { problems: Vec::new(), ..checkup.clone() }));
    json!({
        "component": { "version": VERSION, "digest": machine.system.digest, "imports": machine.system.imports },
        "settings": settings.collect::<Map<_, _>>(),
        "injectedBytes": Value::from_iter(inspection.sizes.iter().cloned()),
        "harnesses": Value::from_iter(harnesses),
        "problems": list(problems),
        "notes": list(notes),
    })
}

fn as_text(
    machine: &Machine,
    inspection: &Inspection,
    checkups: &[Checkup],
    problems: &[Problem],
    notes: &[Problem],
) -> String {
    let shown = checkups.iter().filter(|checkup| checkup.found || !checkup.problems.is_empty());
    let mut lines: Vec<_> = shown.map(|checkup| format!("{:<11}{}", checkup.name, checkup.verdict)).collect();
    let is_installed = checkups.iter().any(|checkup| checkup.installed != Some(false) || !checkup.problems.is_empty());
    if !is_installed {
        lines.push("ponytail is not installed in any harness. Run `ponytail install`.".into());
    }
    lines.push(String::new());
    if problems.is_empty() {
        lines.push(if is_installed { "No problems." } else { "Settings and state: No problems." }.into());
    }
    for (title, list, label) in
        [("Problems", problems, "Fix: "), ("Notes", notes, "")].into_iter().filter(|it| !it.1.is_empty())
    {
        lines.push(title.into());
        lines.extend(
            list.iter()
                .map(|Problem { message, fix }| format!("  {}\n    {label}{fix}", message.replace('\n', "\n    "))),
        );
    }
    lines.push(format!("\nSettings (ponytail {VERSION})"));
    lines.extend(inspection.settings.iter().map(|row| format!("  {:<16}{} ({})", row.key, row.value, row.source)));
    let sizes: Vec<_> = inspection.sizes.iter().map(|(level, bytes)| format!("{level} {bytes}")).collect();
    lines.push(format!("  {:<16}{}", "bytes injected", sizes.join(", ")));
    lines.push(format!("  {:<16}{}", "component", machine.system.digest));
    lines.join("\n")
}
