//! Works out from a transcript which of our texts are still in the conversation.
//!
//! Usually that takes only the lines since the bookmark. When they do not simply continue it, as after a rewind,
//! the end of the file is replayed.

use super::Hook;
use crate::harness::{Entry, Message, Parent, Transcript};
use crate::session::{Bookmark, Change, Finding, Memory};
use crate::text::json::Object;
use crate::text::{hash, path};
use crate::wit::observe::Lines;
use std::collections::HashMap;
use std::rc::Rc;

const MOST_READ: u32 = 8 << 20;
/// Files that one transcript may continue from, one after another.
const MOST_BASES: usize = 16;
const MOST_FINDINGS: usize = 48;
/// A harness may attach the next message to any of the last few.
const NEWEST_KEPT: usize = 4;

#[derive(Default)]
pub struct Reading {
    pub findings: Vec<Finding>,
    pub bookmark: Bookmark,
    pub fork_of: Option<String>,
    pub instructions: Option<String>,
    /// Each is about the lines that were read this time.
    pub compacted: bool,
    pub replied: bool,
    pub saw_ours: bool,
}

/// None if the transcript is out of reach, or in no format that we know.
pub fn read(hook: &Hook, path: &str, memory: &Memory) -> Option<Reading> {
    let format = hook.hooks.transcript.as_ref()?;
    let (old, file) = (memory.bookmark.clone().unwrap_or_default(), hash(path));
    let finish = |replay: Replay, lines: &Lines| {
        let bookmark = Bookmark { file, offset: lines.end, newest: replay.newest, ..old.clone() };
        let fork_of = replay.reading.fork_of.filter(|id| Some(id) != hook.call.session.as_ref());
        Reading { findings: Rc::unwrap_or_clone(replay.findings), bookmark, fork_of, ..replay.reading }
    };
    if old.file == file {
        let lines = hook.transcripts.read(path, old.offset, None, MOST_READ)?;
        let mut replay = Replay::from(memory.findings.clone());
        old.newest.iter().for_each(|id| replay.mark(*id, None));
        replay.play(format, lines);
        if lines.start == old.offset && lines.size >= old.offset && !replay.jumped {
            return Some(finish(replay, lines));
        }
    }
    let lines = hook.transcripts.read(path, 0, None, MOST_READ)?;
    let replay = from_start(hook, format, memory, path, lines, (MOST_BASES, MOST_READ));
    replay.is_known.then(|| finish(replay, lines))
}

/// `left` is how many more files, and bytes, may be read.
fn from_start(
    hook: &Hook,
    format: &Transcript,
    memory: &Memory,
    path: &str,
    lines: &Lines,
    left: (usize, u32),
) -> Replay {
    let base = || {
        let first = Object::read(lines.text.lines().next()?)?;
        let Entry::Opening { base: Some((ending, end)), .. } = (format.read)(&first)? else { return None };
        let top = path::ancestors(path).nth(usize::from(format.depth) + 1)?;
        let left = (left.0.checked_sub(1)?, left.1.saturating_sub(lines.text.len() as u32));
        let (base, _) = hook.transcripts.find(top, &ending, format.depth)?.files.first()?;
        Some(from_start(hook, format, memory, base, hook.transcripts.read(base, 0, Some(end), left.1)?, left))
    };
    let mut replay = match &memory.bookmark {
        _ if lines.start == 0 => base().map_or_else(Replay::default, |base| {
            let inherited = base.findings.iter().map(|finding| Finding { at: 0, ..finding.clone() });
            let reading = Reading {
                instructions: base.reading.instructions,
                saw_ours: base.reading.saw_ours,
                ..Reading::default()
            };
            Replay { reading, ..Replay::from(inherited.collect::<Vec<_>>()) }
        }),
        // What came before the part that we may read is taken from memory.
        Some(bookmark) if bookmark.file == hash(path) => {
            Replay::from(memory.findings.iter().filter(|finding| finding.at < lines.start).cloned().collect::<Vec<_>>())
        }
        _ => Replay::from(Vec::from_iter(memory.held.copy.map(|level| Finding::assumed(Change::Copy(level), 0)))),
    };
    replay.play(format, lines);
    replay
}

/// Where a message is, if that is known, and our texts up to and including it.
type Place = (Option<u64>, Rc<Vec<Finding>>);

#[derive(Default)]
struct Replay {
    findings: Rc<Vec<Finding>>,
    places: HashMap<u64, Place>,
    /// The last messages, if none of our texts has come since.
    newest: Vec<u64>,
    /// Something referred to a message that is not among these lines.
    jumped: bool,
    is_known: bool,
    reading: Reading,
}

impl From<Vec<Finding>> for Replay {
    fn from(findings: Vec<Finding>) -> Self {
        Self { findings: findings.into(), ..Self::default() }
    }
}

impl Replay {
    fn play(&mut self, format: &Transcript, lines: &Lines) {
        let mut start = 0;
        for end in memchr::memchr_iter(b'\n', lines.text.as_bytes()) {
            if let Some(entry) = Object::read(&lines.text[start..end]).as_ref().and_then(format.read) {
                self.is_known = true;
                self.take(entry, lines.start + start as u64);
            }
            start = end + 1;
        }
    }

    fn take(&mut self, entry: Entry, at: u64) {
        match entry {
            Entry::Opening { fork_of, .. } => self.reading.fork_of = fork_of.or(self.reading.fork_of.take()),
            Entry::Instructions(text) => self.reading.instructions = Some(text),
            Entry::Message(message) => self.message(message, at),
            Entry::FailedCompaction => self.reading.compacted = true,
            Entry::Compaction { id, kept } => {
                let kept: Vec<_> = kept.iter().map(|id| hash(id)).collect();
                self.keep(|finding| finding.id.is_some_and(|id| kept.contains(&id)));
                self.reading.compacted = true;
                // The next message may follow the boundary, or the last one that was kept.
                kept.into_iter().chain(id.as_deref().map(hash)).for_each(|id| self.mark(id, Some(at)));
            }
            Entry::RewindTo(id) => {
                let place = self.places.get(&hash(&id)).and_then(|(at, _)| *at);
                self.jumped |= place.is_none();
                self.keep(|finding| place.is_some_and(|place| finding.at < place));
            }
            Entry::Removal(ids) => {
                let ids: Vec<_> = ids.iter().map(|id| hash(id)).collect();
                self.keep(|finding| finding.id.is_none_or(|id| !ids.contains(&id)));
                self.reading.compacted |= !ids.is_empty();
            }
        }
    }

    fn message(&mut self, message: Message, at: u64) {
        let id = message.id.as_deref().map(hash);
        let is_rewritten = id.is_some_and(|id| self.places.get(&id).is_some_and(|(at, _)| at.is_some()));
        match &message.parent {
            Parent::Previous => {}
            _ if is_rewritten => return,
            Parent::None => {
                self.jumped = true;
                self.keep(|_| false);
            }
            Parent::Id(parent) => match self.places.get(&hash(parent)) {
                Some((_, findings)) if Rc::ptr_eq(findings, &self.findings) => {}
                Some((_, findings)) => (self.findings, self.newest) = (findings.clone(), Vec::new()),
                // The first few that are read follow ones that were not.
                None if self.places.len() < NEWEST_KEPT => self.jumped = true,
                None => {
                    self.jumped = true;
                    self.keep(|_| false);
                }
            },
        }
        self.reading.fork_of = message.fork_of.or(self.reading.fork_of.take());
        self.reading.replied |= message.is_reply;
        if message.is_reply && self.findings.iter().any(|finding| finding.awaits_reply) {
            self.change().iter_mut().for_each(|finding| finding.awaits_reply = false);
        }
        if let Some(change) = message.change.filter(|_| id.is_none() || self.findings.iter().all(|old| old.id != id)) {
            self.reading.saw_ours = true;
            let findings = self.change();
            findings.push(Finding { change, at, id: id.or(Some(at)), awaits_reply: message.awaits_reply });
            if findings.len() > MOST_FINDINGS {
                // Lines matter least: later ones replace them.
                findings.remove(findings.iter().position(|old| !matches!(old.change, Change::Copy(_))).unwrap_or(0));
            }
        }
        if let Some(id) = id.filter(|_| !is_rewritten) {
            self.mark(id, Some(at));
        }
    }

    fn change(&mut self) -> &mut Vec<Finding> {
        self.newest.clear();
        Rc::make_mut(&mut self.findings)
    }

    fn keep(&mut self, stays: impl Fn(&Finding) -> bool) {
        self.change().retain(stays);
    }

    fn mark(&mut self, id: u64, at: Option<u64>) {
        self.places.insert(id, (at, self.findings.clone()));
        self.newest.push(id);
        self.newest.drain(..self.newest.len().saturating_sub(NEWEST_KEPT));
    }
}
