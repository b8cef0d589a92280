//! A session's file in the state root.

use super::State;
use crate::files::{Disk, MAX_FILE};
use crate::text::hash;
use crate::wit::files::Root;

const SUFFIX: &str = ".session";
const IDLE_DAYS: u32 = 90;
/// Its age says when the folder was last pruned, so that few sessions pay for listing it.
const PRUNED: &str = "pruned";
const PRUNE_EVERY_DAYS: u32 = 7;

pub struct StateFile<'a> {
    disk: &'a Disk<'a>,
    name: String,
}

impl<'a> StateFile<'a> {
    pub fn new(disk: &'a Disk<'a>, harness: &str, id: &str) -> Self {
        Self { disk, name: format!("{}.{}{SUFFIX}", plain_name(harness), plain_name(id)) }
    }

    pub fn load(&self) -> Option<State> {
        State::decode(&self.disk.text(Root::State, &self.name).ok()??)
    }

    pub fn write_error(&self) -> Option<String> {
        self.disk.write_error(Root::State, &self.name)
    }

    /// Writes on change, and once a day so that a session in use never looks idle.
    pub fn save(&self, state: &State) {
        match self.disk.age_days(Root::State, &self.name) {
            Some(0) => return self.disk.set(Root::State, &self.name, Some(&state.encode())),
            Some(_) => {}
            None => self.prune(),
        }
        self.disk.write(Root::State, &self.name, Some(&state.encode()));
    }

    fn prune(&self) {
        if self.disk.age_days(Root::State, PRUNED).is_none_or(|days| days >= PRUNE_EVERY_DAYS) {
            self.disk.write(Root::State, PRUNED, Some(""));
            self.disk.prune(SUFFIX, IDLE_DAYS);
        }
    }
}

/// A host's own text for a session. It is pruned like the session's file.
pub fn stash(disk: &Disk, harness: &str, id: &str, text: Option<&str>) -> Result<String, String> {
    let file = StateFile::new(disk, &format!("stash-{harness}"), id);
    match text {
        None => Ok(disk.text(Root::State, &file.name).ok().flatten().unwrap_or_default()),
        Some(text) if text.len() > MAX_FILE => {
            Err("what the gate would hold is over 256 KiB, and cannot be saved".into())
        }
        Some(text) => {
            disk.set(Root::State, &file.name, Some(text).filter(|text| !text.is_empty()));
            file.write_error().map_or(Ok(String::new()), Err)
        }
    }
}

/// Keeps any two ids apart, even where file names ignore case.
pub fn plain_name(id: &str) -> String {
    const LONGEST: usize = 64;
    let is_plain = |c: &char| c.is_ascii_lowercase() || c.is_ascii_digit() || *c == '-';
    let kept: String = id.chars().take(LONGEST).filter(is_plain).collect();
    if kept == id { kept } else { format!("{kept}_{:016x}", hash(id)) }
}
