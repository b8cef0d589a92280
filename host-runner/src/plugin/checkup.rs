//! What `doctor` finds out about one harness.

use super::harness::{Harness, Plugin, Route};
use super::{layout, program};
use crate::folders::Folders;
use anyhow::{Context, Result, ensure};
use serde::Serialize;
use std::io::{Seek, Write};
use std::path::Path;
use std::process::Command;
use std::time::{Duration, UNIX_EPOCH};
use std::{fmt, fs};

#[derive(Clone, Serialize)]
pub struct Problem {
    pub message: String,
    pub fix: String,
}

impl Problem {
    pub fn new(message: impl Into<String>, fix: impl Into<String>) -> Self {
        Self { message: message.into(), fix: fix.into() }
    }
}

#[derive(Default, Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Checkup {
    pub name: &'static str,
    found: bool,
    /// Unknown where the harness installs our package itself.
    pub installed: Option<bool>,
    answers: Option<bool>,
    /// In Unix seconds, when a session was last written: at its start, on a change, and daily.
    pub last_ran: Option<u64>,
    last_error: Option<String>,
    #[serde(skip)]
    pub problems: Vec<Problem>,
}

impl Checkup {
    pub fn of(harness: &Harness) -> Self {
        let mut checkup = Self { name: harness.name, found: harness.program().is_ok(), ..Self::default() };
        checkup.read_state();
        if let Route::Plugin(plugin) = &harness.route
            && let Err(error) = checkup.check_plugin(harness, plugin)
        {
            checkup.problem(format!("{error:#}"), format!("Run `ponytail install {}`.", harness.name));
        }
        checkup
    }

    fn problem(&mut self, message: String, fix: impl Into<String>) {
        self.problems.push(Problem::new(format!("{}: {message}", self.name), fix));
    }

    fn read_state(&mut self) {
        let Some(state) = Folders::new().state() else { return };
        let written = |path: &Path| fs::metadata(path).ok()?.modified().ok()?.duration_since(UNIX_EPOCH).ok();
        let (prefix, error_file) = (format!("{}.", self.name), state.join(format!("{}.error", self.name)));
        let files = fs::read_dir(&state)
            .into_iter()
            .flatten()
            .flatten()
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix));
        let last_ran =
            files.map(|entry| entry.path()).filter(|path| *path != error_file).filter_map(|path| written(&path)).max();
        self.last_ran = last_ran.map(|time| time.as_secs());
        self.last_error = fs::read_to_string(&error_file).ok();
        // An error that good sessions have followed is history.
        if let Some(error) = self
            .last_error
            .clone()
            .filter(|_| written(&error_file).map(|time| time + Duration::from_secs(1)) > last_ran)
        {
            self.problem(
                error,
                format!("Start a new session. If it comes back, run `ponytail install {}`.", self.name),
            );
        }
    }

    fn check_plugin(&mut self, harness: &Harness, plugin: &Plugin) -> Result<()> {
        self.installed = Some(false);
        let folder = harness.folder()?;
        let laid_out = folder.exists();
        if laid_out {
            let answer = probe(harness.name, &folder);
            self.answers = Some(answer.is_ok());
            answer?;
            for entry in layout::plugin(plugin, &folder)? {
                let path = folder.join(&entry.path);
                ensure!(
                    layout::read(&path)? == Some(entry.bytes),
                    "{} is missing, changed or from another version",
                    path.display()
                );
            }
        }
        let listed = harness.program().and_then(|program| program::enabled_plugins(&program, plugin));
        // A harness that we were never put into is not ours to find fault with.
        let enabled = if laid_out { listed? } else { listed.unwrap_or_default() };
        let installed = enabled.iter().any(|id| id == plugin.id);
        self.installed = Some(installed);
        ensure!(installed || !laid_out, "the plugin is laid out, but {} does not list it as enabled", harness.title);

        for other in
            enabled.iter().filter(|id| installed && *id != plugin.id && id.split('@').next() == Some("ponytail"))
        {
            self.problem(
                format!("{other} is installed too, so the rules arrive twice"),
                format!("Uninstall {other} in {}.", harness.title),
            );
        }
        // Codex skips hooks that the user has not approved, and does not say so.
        let approved = || {
            Folders::new()
                .codex_config()
                .and_then(|path| fs::read_to_string(path).ok())
                .is_some_and(|config| config.contains(&format!("[hooks.state.\"{}", plugin.id)))
        };
        if harness.name == "codex" && installed && !approved() {
            self.problem("its hooks are not approved".into(), plugin.next_step);
        }
        Ok(())
    }
}

/// Runs the installed binary as the harness would, in a scratch home.
fn probe(harness: &str, folder: &Path) -> Result<()> {
    let (home, mut payload, binary) = (tempfile::tempdir()?, tempfile::tempfile()?, folder.join(layout::BINARY));
    payload.write_all(br#"{"session_id": "doctor", "prompt": "hello"}"#)?;
    payload.rewind()?;
    let mut command = Command::new(&binary);
    command.args(["hook", harness, "prompt"]).env_clear().envs(["HOME", "USERPROFILE"].map(|name| (name, home.path())));
    let output = command
        .env("PONYTAIL_DEFAULT_MODE", "full")
        .current_dir(&home)
        .stdin(payload)
        .output()
        .with_context(|| format!("cannot run {}", binary.display()))?;
    ensure!(
        String::from_utf8_lossy(&output.stdout).contains("additionalContext"),
        "{} does not answer a hook",
        binary.display()
    );
    Ok(())
}

impl fmt::Display for Checkup {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match (self.found, self.installed) {
            (false, _) => "not found",
            (true, None) => "found; it manages its own plugins",
            (true, Some(false)) => "found, ponytail not installed",
            (true, Some(true)) => "installed",
        })?;
        if let Some(answers) = self.answers {
            formatter.write_str(if answers { "; the hook answers" } else { "; the hook does not answer" })?;
        }
        match self
            .last_ran
            .map(|time| (UNIX_EPOCH + Duration::from_secs(time)).elapsed().unwrap_or_default().as_secs() / 60)
        {
            Some(minutes @ ..120) => write!(formatter, "; last ran {minutes} min ago")?,
            Some(minutes @ ..2880) => write!(formatter, "; last ran {} hours ago", minutes / 60)?,
            Some(minutes) => write!(formatter, "; last ran {} days ago", minutes / 1440)?,
            None if self.installed == Some(true) => formatter.write_str("; has not run yet")?,
            None => {}
        }
        self.last_error.iter().try_for_each(|error| write!(formatter, "; last error: {error}"))
    }
}
