//! Walks a folder for `wit/scan.wit`, past what git would ignore.
//!
//! The `ignore` crate does the matching. Its own walker would read a `.gitignore` that is a link to a device.

use super::disk::{list, read_at_most};
use crate::folders::up_to_repository;
use crate::sandbox::{Sandbox, scan};
use anyhow::Result;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use std::fs;
use std::path::Path;

const LARGEST: u64 = 2 << 20;
const MOST_PATTERNS: usize = 2000;
const DEEPEST: usize = 200;

struct Walk<'a> {
    sandbox: &'a mut Sandbox,
    scan: scan::Guest,
    task: &'a scan::Task,
    /// Those of the folders above, the nearest last.
    ignores: Vec<Gitignore>,
    notes: Vec<String>,
}

pub fn notes(sandbox: &mut Sandbox, top: &Path, task: &scan::Task) -> Result<Vec<String>> {
    let mut above: Vec<_> = up_to_repository(top).skip(1).collect();
    if !above.last().is_some_and(|folder| folder.join(".git").exists()) {
        above.clear();
    }
    let mut walk = Walk { scan: sandbox.scan()?, sandbox, task, ignores: Vec::new(), notes: Vec::new() };
    above.into_iter().rev().try_for_each(|folder| walk.enter(folder))?;
    walk.folder(top, "", list(top)?)?;
    Ok(walk.notes)
}

impl Walk<'_> {
    fn text(&mut self, path: &Path) -> Result<Option<String>> {
        let bytes = read_at_most(path, LARGEST).ok().flatten();
        Ok(bytes.map(|bytes| self.scan.call_decode(self.sandbox.timed(), &bytes)).transpose()?)
    }

    fn enter(&mut self, folder: &Path) -> Result<()> {
        let mut builder = GitignoreBuilder::new(folder);
        let patterns = self.text(&folder.join(".gitignore"))?.unwrap_or_default();
        patterns
            .lines()
            .take(MOST_PATTERNS)
            .filter(|line| line.len() < 500)
            .for_each(|line| _ = builder.add_line(None, line));
        self.ignores.push(builder.build().unwrap_or_else(|_| Gitignore::empty()));
        Ok(())
    }

    /// `above` is the folder's own path from the top, with its closing `/`.
    fn folder(&mut self, folder: &Path, above: &str, names: Vec<String>) -> Result<()> {
        self.enter(folder)?;
        for name in names.iter().filter(|name| *name != ".git") {
            let (path, below) = (folder.join(name), format!("{above}{name}"));
            let kind = fs::symlink_metadata(&path).map(|metadata| metadata.file_type()).ok();
            let is_folder = kind.is_some_and(|kind| kind.is_dir());
            let mut matches = self.ignores.iter().rev().map(|ignore| ignore.matched(&path, is_folder));
            if matches.find(|found| !found.is_none()).is_some_and(|found| found.is_ignore()) {
                continue;
            }
            let is_file = kind.is_some_and(|kind| kind.is_file());
            if let Some(names) = (is_folder && self.ignores.len() < DEEPEST).then(|| list(&path).ok()).flatten() {
                self.folder(&path, &format!("{below}/"), names)?;
            } else if !is_file || self.scan.call_wants(self.sandbox.timed(), self.task, &below)? {
                let text = if is_file { self.text(&path)? } else { None };
                let note = self.scan.call_note(self.sandbox.timed(), self.task, &below, text.as_deref())?;
                self.notes.extend((!note.is_empty()).then_some(note));
            }
        }
        self.ignores.pop();
        Ok(())
    }
}
