//! The guest's side of the loop in `wit/files.wit`.
//!
//! Logic reads and writes as if it had a disk. A file that the host has not yet supplied reads as absent and
//! is asked for, which voids the round's answer and its writes.

use crate::text::printable;
use crate::wit::files::{Contents, Context, Effects, File, Location, Prune, Root, Write};
use std::cell::RefCell;

pub const MAX_FILE: usize = 256 * 1024;

pub struct Disk<'a> {
    context: &'a Context,
    effects: RefCell<Effects>,
}

pub fn with_disk<T>(context: &Context, work: impl FnOnce(&Disk) -> T) -> (Effects, T) {
    let effects = Effects { folder: None, reads: Vec::new(), writes: Vec::new(), prune: None };
    let disk = Disk { context, effects: RefCell::new(effects) };
    let value = work(&disk);
    let mut effects = disk.effects.into_inner();
    if !effects.reads.is_empty() {
        effects.writes.clear();
        effects.prune = None;
    }
    (effects, value)
}

impl<'a> Disk<'a> {
    /// A variable set to blanks counts as unset.
    pub fn variable(&self, name: &str) -> Option<&'a str> {
        let (_, value) = self.context.variables.iter().find(|(key, _)| key == name)?;
        Some(value.trim()).filter(|value| !value.is_empty())
    }

    pub fn work_in(&self, folder: Option<&str>) {
        self.effects.borrow_mut().folder = folder.map(Into::into);
    }

    /// Whether this round is void. Stopping now saves asking for files that only a wrong guess needs.
    pub fn waiting(&self) -> bool {
        !self.effects.borrow().reads.is_empty()
    }

    /// One file, or in the project root one for each `.ponytail` on the way up, the nearest first.
    pub fn files(&self, root: Root, name: &str) -> Vec<&'a File> {
        let is_it = |location: &Location| location.root == root && location.name == name;
        let files: Vec<_> = self.context.files.iter().filter(|file| is_it(&file.location)).collect();
        let reads = &mut self.effects.borrow_mut().reads;
        if files.is_empty() && !reads.iter().any(is_it) {
            reads.push(Location { root, name: name.into() });
        }
        files
    }

    fn file(&self, root: Root, name: &str) -> Option<&'a File> {
        self.files(root, name).first().copied()
    }

    pub fn path(&self, root: Root, name: &str) -> String {
        self.file(root, name).map(|file| printable(&file.path)).unwrap_or_default()
    }

    /// None if the file is absent. An error starts with the path.
    pub fn text(&self, root: Root, name: &str) -> Result<Option<String>, String> {
        self.file(root, name).map_or(Ok(None), File::text)
    }

    /// None if the file is absent.
    pub fn age_days(&self, root: Root, name: &str) -> Option<u32> {
        self.file(root, name).filter(|file| file.contents != Contents::Absent).map(|file| file.age_days)
    }

    /// Why an earlier round's write failed, starting with the path.
    pub fn write_error(&self, root: Root, name: &str) -> Option<String> {
        let file = self.file(root, name)?;
        file.write_error.as_ref().map(|cause| format!("{}: {cause}", file.path))
    }

    /// Writes the file, or with no text removes it, unless it is so already.
    pub fn set(&self, root: Root, name: &str, text: Option<&str>) {
        if !self.text(root, name).is_ok_and(|old| old.as_deref() == text) {
            self.write(root, name, text);
        }
    }

    pub fn write(&self, root: Root, name: &str, text: Option<&str>) {
        if self.write_error(root, name).is_none() {
            let location = Location { root, name: name.into() };
            self.effects.borrow_mut().writes.push(Write { location, text: text.map(Into::into) });
        }
    }

    pub fn prune(&self, suffix: &str, days: u32) {
        self.effects.borrow_mut().prune = Some(Prune { suffix: suffix.into(), days });
    }
}

impl File {
    /// None if the file is absent. An error starts with the path.
    pub fn text(&self) -> Result<Option<String>, String> {
        match &self.contents {
            Contents::Absent => Ok(None),
            Contents::Unreadable(cause) => Err(cause.as_str()),
            Contents::Bytes(bytes) if bytes.len() > MAX_FILE => Err("it is larger than 256 KiB"),
            Contents::Bytes(bytes) => decode(bytes).map(Some).ok_or("it is not UTF-8 text; save it as UTF-8"),
        }
        .map_err(|cause| printable(&format!("{}: {cause}", self.path)))
    }
}

/// UTF-8, or with a byte order mark the UTF-16 that PowerShell writes.
pub fn decode(bytes: &[u8]) -> Option<String> {
    let (text, _, malformed) = encoding_rs::UTF_8.decode(bytes);
    (!malformed).then(|| text.into())
}
