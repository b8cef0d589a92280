//! What `doctor` finds out about one harness.

use super::probe::probe;
use crate::files::{Machine, Result};
use crate::harness::{Files, Harness, Listed, Site};
use crate::setup::install::{is_found, is_rival, profiles};
use crate::setup::{layout, package};
use crate::text::path;
use crate::wit::chores::Chore;
use serde::{Deserialize, Serialize};
use serde_json::Value;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Checkup {
    pub name: String,
    pub found: bool,
    /// None if the harness would not say.
    pub installed: Option<bool>,
    /// Whether the manifest's command gave the rules. None where there is no such command.
    pub answers: Option<bool>,
    /// In Unix seconds, when a session was last written.
    pub last_ran: Option<u64>,
    pub last_error: Option<String>,
    pub verdict: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub live: Option<Value>,
    /// Each message and its fix.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub problems: Vec<(String, String)>,
}

/// A chore of its own, so that harnesses can be examined side by side.
pub fn examine(machine: &Machine, chore: &Chore) -> Result<String> {
    let harness = Harness::named(chore.words.first().map_or("", String::as_str))?;
    let site = Site::new(machine, harness, false)?;
    let mut checkup =
        Checkup { name: harness.name.into(), found: is_found(&site), installed: Some(false), ..Checkup::default() };
    if let Err(why) = checkup.check_plugin(&site, chore.has("named")) {
        checkup.problems.push((why, format!("Run `ponytail install {}`.", harness.name)));
    }
    checkup.read_state(machine);
    checkup.verdict = checkup.sum_up(machine.system.now);
    serde_json::to_string(&checkup).map_err(|error| error.to_string())
}

impl Checkup {
    fn check_plugin(&mut self, site: &Site, is_named: bool) -> Result {
        let Site { machine, harness, .. } = site;
        let is_expected = profiles::is_ours(site) || site.is_named_in_profile();
        if !self.found {
            let is_missed = is_named || is_expected && machine.exists(&site.profile);
            return if is_missed { machine.which(harness.command).map(drop) } else { Ok(()) };
        } else if !is_expected && !is_named && !machine.exists(&site.profile) {
            // Running a harness that was never used would make it set itself up.
            return Ok(());
        }
        let listed = match (harness.plugin.list)(site) {
            Ok(listed) => listed,
            Err(why) => {
                self.installed = None;
                // A harness that we were never put into is not ours to find fault with.
                return if is_expected || is_named { Err(why) } else { Ok(()) };
            }
        };
        let Some(ours) = listed.iter().find(|listed| listed.id == harness.plugin.id) else {
            return if is_expected || is_named {
                Err(format!("{} does not list our plugin", harness.title))
            } else {
                Ok(())
            };
        };
        self.installed = Some(!ours.disabled);
        for rival in listed.iter().filter(|listed| is_rival(site, listed) && !listed.disabled) {
            let fix = format!("Run `ponytail install {} --replace`.", harness.name);
            self.problems.push((
                format!("{} is installed too, so its rules arrive beside ours or in their place", rival.id),
                fix,
            ));
        }
        self.check_files(site, ours)?;
        if ours.disabled {
            return Err(format!("{} lists the plugin, but not as enabled", harness.title));
        }
        self.problems
            .extend((harness.plugin.obstacles)(site).into_iter().map(|problem| (problem.message, problem.fix)));
        Ok(())
    }

    fn check_files(&mut self, site: &Site, ours: &Listed) -> Result {
        let Site { machine, harness, folder, .. } = site;
        let root = ours.copy.as_ref().filter(|copy| machine.exists(copy)).unwrap_or(folder);
        if !machine.exists(root) || !machine.exists(folder) && site.is_named_in_profile() {
            return Err(format!("{folder} is missing"));
        }
        if let Some(hooks) = &harness.hooks {
            let answer = probe(site, hooks, root);
            self.answers = Some(answer.is_ok());
            answer?;
        }
        let stale = match &harness.plugin.files {
            // It is a team's plugin, or the package from a registry, and has a version of its own.
            _ if !profiles::is_ours(site) => None,
            Files::JsPackage => Some(package::BUNDLE.into())
                .filter(|file: &String| !machine.text(&path::join(folder, file)).contains(&machine.system.digest)),
            Files::PythonPackage => None,
            _ => layout::plugin(site, None)?
                .into_iter()
                .find(|entry| !entry.is_in(machine, folder))
                .map(|entry| entry.path),
        };
        stale.map_or(Ok(()), |file| {
            Err(format!("{} is missing, changed or from another version", path::join(folder, &file)))
        })
    }

    fn read_state(&mut self, machine: &Machine) {
        const MOST_LOOKED_AT: usize = 200;
        let Some(state) = &machine.system.state else { return };
        // A time in the future is from a clock that was wrong.
        let written = |name: &str| {
            Some(machine.status(&path::join(state, name))?.written).filter(|time| *time <= machine.system.now + 60)
        };
        let (prefix, error_file) = (format!("{}.", self.name), format!("{}.error", self.name));
        let sessions =
            machine.list(state).iter().filter(|name| name.starts_with(&prefix) && name.ends_with(".session"));
        self.last_ran = sessions.take(MOST_LOOKED_AT).filter_map(|name| written(name)).max();
        self.last_error = Some(machine.text(&path::join(state, &error_file))).filter(|error| !error.is_empty());
        // An error that good sessions have followed is history.
        let is_news = written(&error_file).is_some_and(|time| Some(time) >= self.last_ran);
        if let Some(error) = self.last_error.clone().filter(|_| is_news && self.installed != Some(false)) {
            self.problems
                .push((error, format!("Start a new session. If it comes back, run `ponytail install {}`.", self.name)));
        }
    }

    fn sum_up(&self, now: u64) -> String {
        let ran = match self.last_ran.map(|time| now.saturating_sub(time) / 60) {
            Some(minutes @ ..120) => format!("; last ran {minutes} min ago"),
            Some(minutes @ ..2880) => format!("; last ran {} hours ago", minutes / 60),
            Some(minutes) => format!("; last ran {} days ago", minutes / 1440),
            None if self.answers.is_some() => "; has not run yet".into(),
            None => String::new(),
        };
        match (self.problems.first(), self.installed) {
            (Some((why, _)), _) => format!("PROBLEM: {}", why.lines().next().unwrap_or_default()),
            (_, Some(true)) => {
                format!("ok: enabled{}{ran}", if self.answers.is_some() { ", and its hook answers" } else { "" })
            }
            (_, Some(false)) if self.found => "not installed".into(),
            (_, Some(false)) => "not found".into(),
            (_, None) => "unknown: it would not list its plugins".into(),
        }
    }
}
