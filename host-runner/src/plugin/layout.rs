//! The files of a self-contained plugin.

use super::harness::{CLAUDE, CODEX, COPILOT, Plugin};
use crate::atomic::{self, Kind};
use crate::roots::is_plain;
use crate::sandbox::Sandbox;
use anyhow::{Context, Result, ensure};
use std::path::Path;
use std::{env, fs, io};

pub const BINARY: &str = if cfg!(windows) { "bin/ponytail.exe" } else { "bin/ponytail" };

pub struct Entry {
    pub path: String,
    pub bytes: Vec<u8>,
    pub kind: Kind,
}

impl Entry {
    pub fn write(&self, folder: &Path) -> Result<()> {
        let path = folder.join(&self.path);
        atomic::replace(&path, &self.bytes, self.kind).with_context(|| format!("cannot write {}", path.display()))
    }
}

/// None if the file is absent.
pub fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    match fs::read(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        other => other.map(Some).with_context(|| format!("cannot read {}", path.display())),
    }
}

pub fn plugin(plugin: &Plugin, folder: &Path) -> Result<Vec<Entry>> {
    entries(plugin.files, folder)
}

/// One folder for all the harnesses that have marketplaces.
pub fn marketplace(folder: &Path) -> Result<Vec<Entry>> {
    let mut files = [CLAUDE.files, CODEX.files, COPILOT.files].concat();
    files.sort_unstable();
    files.dedup();
    entries(&files, folder)
}

fn entries(manifests: &[(&str, &str)], folder: &Path) -> Result<Vec<Entry>> {
    let runner = env::current_exe().and_then(fs::read).context("cannot read the running program")?;
    let mut entries = vec![Entry { path: BINARY.into(), bytes: runner, kind: Kind::Executable }];
    let mut sandbox = Sandbox::new()?;
    for skill in sandbox.setup()?.call_skills(sandbox.fueled())? {
        ensure!(is_plain(&skill.name), "the component may not name a skill {:?}", skill.name);
        entries.push(Entry {
            path: format!("skills/{}/SKILL.md", skill.name),
            bytes: skill.text.into(),
            kind: Kind::Plain,
        });
    }
    let command = serde_json::to_string(&shell_word(&folder.join(BINARY).to_string_lossy(), cfg!(windows)))?;
    for (path, text) in manifests {
        let text = text
            .replace("{{version}}", env!("CARGO_PKG_VERSION"))
            .replace("{{binary}}", &command[1..command.len() - 1]);
        entries.push(Entry { path: (*path).into(), bytes: text.into(), kind: Kind::Plain });
    }
    Ok(entries)
}

/// Gemini pastes `${extensionPath}` into a command unquoted, so its hooks get the path from us.
fn shell_word(path: &str, powershell: bool) -> String {
    if powershell {
        return format!("& '{}'", path.replace('\'', "''"));
    }
    // Closing the quote after `$` hides it from Gemini's own variables too.
    format!("'{}'", path.replace('\'', r"'\''").replace('$', "$''"))
}

#[test]
fn a_path_stays_one_word_in_either_shell() {
    assert_eq!(shell_word("/o'n $HOME/p", false), r"'/o'\''n $''HOME/p'");
    assert_eq!(shell_word(r"C:\o'n $env\p.exe", true), r"& 'C:\o''n $env\p.exe'");
}
