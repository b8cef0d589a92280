//! The guest's side of the loop in `wit/files.wit`.
//!
//! Logic reads and writes as if it had a disk. A file that the host has not yet supplied reads as absent and
//! is asked for, which voids the round's answer and its writes.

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

    fn file(&self, root: Root, name: &str) -> Option<&'a File> {
        let is_it = |location: &Location| location.root == root && location.name == name;
        let file = self.context.files.iter().find(|file| is_it(&file.location));
        let reads = &mut self.effects.borrow_mut().reads;
        if file.is_none() && !reads.iter().any(is_it) {
            reads.push(Location { root, name: name.into() });
        }
        file
    }

    pub fn path(&self, root: Root, name: &str) -> &'a str {
        self.file(root, name).map_or("", |file| &file.path)
    }

    /// None if the file is absent. An error starts with the path.
    pub fn text(&self, root: Root, name: &str) -> Result<Option<String>, String> {
        let Some(file) = self.file(root, name) else { return Ok(None) };
        match &file.contents {
            Contents::Absent => Ok(None),
            Contents::Unreadable(cause) => Err(cause.as_str()),
            Contents::Bytes(bytes) if bytes.len() > MAX_FILE => Err("it is larger than 256 KiB"),
            Contents::Bytes(bytes) => decode(bytes).map(Some).ok_or("it is not UTF-8 text; save it as UTF-8"),
        }
        .map_err(|cause| format!("{}: {cause}", file.path))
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

/// UTF-8, or the UTF-16 that PowerShell writes. encoding_rs does this in one call, but brings 190 KB of legacy
/// tables that every hook would copy into memory.
fn decode(bytes: &[u8]) -> Option<String> {
    let utf16 = |unit: fn([u8; 2]) -> u16| {
        String::from_utf16(&bytes.as_chunks().0.iter().copied().map(unit).collect::<Vec<_>>()).ok()
    };
    let text = match bytes {
        [0xff, 0xfe, ..] => utf16(u16::from_le_bytes),
        [0xfe, 0xff, ..] => utf16(u16::from_be_bytes),
        _ => String::from_utf8(bytes.into()).ok(),
    }?;
    // A file whose lines all end in a bare CR would read as one line.
    let text = if text.contains('\n') { text } else { text.replace('\r', "\n") };
    (!text.contains('\0')).then(|| text.trim_start_matches('\u{feff}').into())
}
