//! Which room does each chore.

use crate::files::with_machine;
use crate::harness::{ALL, Event, Harness};
use crate::setup::{doctor, export, install, team};
use crate::text::excerpt;
use crate::wit::chores::{Answer, Chore, Progress, System};
use crate::{mcp, scan};

pub fn perform(system: &System, chore: &Chore, journal: &[Answer]) -> Progress {
    let work = match chore.name.as_str() {
        "install" => install::install,
        "uninstall" => install::uninstall,
        "doctor" => doctor::doctor,
        "examine" => doctor::examine,
        "export" => export::export,
        "init" => team::init,
        "check" => team::check,
        "check-project" => team::check_project,
        "debt" => scan::commands::debt,
        "map" => scan::commands::map,
        "mcp" => mcp::chore,
        other => return Progress::Done(Err(format!("there is no chore \"{}\"", excerpt(other)))),
    };
    with_machine(system, journal, |machine| work(machine, chore))
}

pub fn names(kind: &str) -> Vec<&'static str> {
    match kind {
        "harness" => ALL.iter().map(|harness| harness.name).collect(),
        "hook-harness" => Harness::with_hooks().map(|(name, _)| name).collect(),
        "event" => Event::ALL.map(|(name, _)| name).into(),
        "target" => export::targets(),
        _ => Vec::new(),
    }
}
