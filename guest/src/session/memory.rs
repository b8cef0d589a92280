//! What hooks remember of a conversation between their runs.

use super::{Change, Held};
use crate::Level;
use serde::{Deserialize, Serialize};

/// The stored names are those of format 1. Every later field is optional, so each release reads the other's files.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Memory {
    #[serde(rename = "now")]
    pub held: Held,
    /// Some harnesses drop some messages when a session is resumed.
    #[serde(rename = "lasting")]
    pub held_after_resume: Held,
    /// The harness has compacted since the last copy.
    pub compacted: bool,
    /// The transcript has been read since that compaction.
    pub saw_compaction: bool,
    /// The last start event found a compaction in the transcript, which the next one may only now announce.
    pub compaction_came_early: bool,
    /// The stamp of the event that last brought the whole rules.
    pub copy_stamp: u64,
    /// A hash of the harness's process at the last prompt, or 0.
    pub process: u64,
    /// The harness has a start event.
    pub started: bool,
    /// The user has asked for a compaction, so a prompt will come before the next request.
    pub compacting_by_hand: bool,
    /// The user has typed a level, whose lines have not gone out since.
    pub owes_lines: bool,
    /// A fork whose parent is not known yet.
    pub seeks_parent: bool,
    /// Its level is that of the session that seemed to be its parent.
    pub level_is_guessed: bool,
    /// Hashes of the last few subagents' ids, how many of their tasks are yet to come, and the last that came.
    children: (Vec<u64>, u8, u64),
    /// The level of an exported block that the harness gives the model by itself.
    pub block: Option<Level>,
    /// What the last prompt hook printed, in a harness where another plugin's hook can overwrite it.
    pub last_printed: Option<String>,
    /// Our texts that are still in the conversation, oldest first.
    pub findings: Vec<Finding>,
    pub bookmark: Option<Bookmark>,
}

/// One of our texts in a transcript.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub change: Change,
    /// Roughly where, in bytes.
    pub at: u64,
    /// A hash of its message's id. None for a text that we take on trust, as the transcript cannot show it yet.
    pub id: Option<u64>,
    /// The harness drops it unless the model replies.
    pub awaits_reply: bool,
}

/// How far a transcript has been read.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Bookmark {
    /// A hash of the path.
    pub file: u64,
    pub offset: u64,
    /// Hashes of the ids of the newest messages. One that follows any other means a rewind.
    pub newest: Vec<u64>,
    /// Text of ours has been seen in it, so its format is the one that we know.
    pub proven: bool,
    /// How often, before that, the model has replied and the text that we sent was not there.
    pub misses: u8,
}

impl Finding {
    pub fn assumed(change: Change, at: u64) -> Self {
        Self { change, at, id: None, awaits_reply: false }
    }
}

impl Memory {
    /// What the model holds before any text of ours.
    fn base(&self) -> Held {
        self.block.map(Held::at).unwrap_or_default()
    }

    pub fn assume(&mut self, level: Level) {
        (self.held, self.held_after_resume) = (Held::at(level), Held::at(level));
    }

    pub fn set_block(&mut self, level: Option<Level>) {
        self.block = level;
        level.filter(|_| self.held == Held::default()).inspect(|level| self.assume(*level));
    }

    pub fn lose(&mut self, compacted: bool) {
        (self.held, self.held_after_resume) = (self.base(), self.base());
        (self.compacted, self.saw_compaction) = (compacted, false);
        if compacted {
            // They stay until the transcript shows which were kept.
            self.findings.iter_mut().for_each(|finding| finding.awaits_reply = false);
        } else {
            (self.findings, self.bookmark) = (Vec::new(), None);
        }
    }

    pub fn resume(&mut self) {
        self.held = self.held_after_resume;
        self.findings.retain(|finding| finding.id.is_some());
    }

    /// Notes a text that we are sending. That of a start event is taken on trust, as a prompt may come before the
    /// harness has written it down.
    pub fn record(&mut self, change: Change, survives_resume: bool, at_start: bool, stamp: u64) {
        self.held = self.held.after(change);
        if survives_resume {
            self.held_after_resume = self.held_after_resume.after(change);
        }
        self.owes_lines = false;
        self.findings.retain(|finding| !finding.awaits_reply);
        if let Change::Copy(_) = change {
            (self.compacted, self.copy_stamp) = (false, stamp);
        }
        if let Some(bookmark) = self.bookmark.as_ref().filter(|_| at_start) {
            self.findings.push(Finding::assumed(change, bookmark.offset));
        }
    }

    pub fn add_up_findings(&mut self) {
        let sure = self.findings.iter().filter(|finding| !finding.awaits_reply);
        self.held = sure.fold(self.base(), |held, finding| held.after(finding.change));
        self.compacted &= self.held.copy.is_none();
    }

    /// What the model holds if the harness has kept the texts that it may have dropped.
    pub fn held_at_most(&self) -> Held {
        let unsure = self.findings.iter().filter(|finding| finding.awaits_reply);
        unsure.fold(self.held, |held, finding| held.after(finding.change))
    }

    /// False if this subagent has been announced before.
    pub fn expect_child(&mut self, id: u64) -> bool {
        const MOST_KEPT: usize = 8;
        let (ids, due, _) = &mut self.children;
        let is_new = !ids.contains(&id);
        if is_new {
            ids.insert(0, id);
            ids.truncate(MOST_KEPT);
            *due = due.saturating_add(1);
        }
        is_new
    }

    /// Whether this prompt is the task of a subagent that was announced.
    pub fn is_childs_prompt(&mut self, stamp: u64) -> bool {
        let (_, due, last) = &mut self.children;
        let is_repeat = stamp != 0 && stamp == *last;
        if is_repeat || *due == 0 {
            return is_repeat;
        }
        (*due, *last) = (*due - 1, stamp);
        true
    }
}
