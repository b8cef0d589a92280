//! What hooks have put in the model's context, and what must be added to bring it to a level.

use crate::Level;
use crate::rules::{MAX_INJECTED, REVIEW, Rules};
use crate::settings::Settings;
use crate::state::confirmation;
use serde::{Deserialize, Serialize};

const CANCEL: &str = "The ponytail rules above no longer apply.";

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
struct Told {
    /// The level at which the model's copy of the rules stands. Turning off cancels the copy.
    copy: Option<Level>,
    /// The last thing that it was told is to review.
    review: bool,
    /// It has a level's lines, but not the copy that they changed.
    stray: bool,
}

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Delivered {
    now: Told,
    /// What would be left after a resume, in which some harnesses drop some messages.
    lasting: Told,
    /// The harness has compacted since the last copy.
    compacted: bool,
    /// The harness has a start event.
    pub started: bool,
}

impl Delivered {
    pub fn at(mode: Level) -> Self {
        let copy = Some(mode).filter(|mode| Level::GRADED.contains(mode));
        let now = Told { copy, review: mode == Level::Review, stray: false };
        Self { now, lasting: now, ..Self::default() }
    }

    pub fn shows(&self, mode: Level) -> bool {
        if mode == Level::Review { self.now.review } else { self.now == Self::at(mode).now }
    }

    pub fn resume(&mut self) {
        self.now = self.lasting;
    }

    pub fn lose(&mut self, compacted: bool) {
        *self = Self { compacted, started: self.started, ..Self::default() };
    }

    /// What to tell the model so that it works at `mode`. `confirmed`: a notice names the level.
    /// `lasts`: the text will still be there after a resume.
    pub fn catch_up(
        &mut self,
        mode: Level,
        rules: &Rules,
        settings: &Settings,
        confirmed: bool,
        lasts: bool,
    ) -> String {
        let (before, would_return) = (self.now, lasts && self.lasting.copy.is_some());
        self.now = if mode == Level::Review { Told { review: true, ..before } } else { Self::at(mode).now };
        if lasts {
            let Told { copy, review, .. } = self.now;
            self.lasting = match before.copy.zip(copy) {
                _ if review => Told { review, ..self.lasting },
                Some((old, new)) if old == new => Told { review, ..self.lasting },
                Some(_) if self.lasting.copy.is_none() => Told { copy: None, review, stray: true },
                _ => self.now,
            };
        }

        let change = match (mode, before.copy) {
            (Level::Off, _) => CANCEL.into(),
            (Level::Review, _) => return if confirmed { REVIEW.into() } else { rules.text() },
            // A resume would bring an older copy back, without the message that cancelled it.
            (_, None) if would_return => format!("{CANCEL}\n\n{}", rules.text()),
            (_, None) => return if std::mem::take(&mut self.compacted) { rules.continuing() } else { rules.text() },
            (_, Some(old)) if old == mode => "The review is over, and the rules above apply again.".into(),
            (_, Some(old)) => {
                let again = if before.review { "The review is over. " } else { "" };
                let lines = rules.changes_from(&Rules::new(settings, old, false));
                format!("{again}Drop the lines for level {old}. The other rules stand.\n{lines}").trim_end().into()
            }
        };
        let text = if confirmed { change } else { format!("{}\n\n{change}", confirmation(mode)) };
        if text.len() > MAX_INJECTED { rules.text() } else { text }
    }
}
