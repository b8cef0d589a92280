//! What the model holds. A hook can only add text, so that is the sum of what our texts say, in order.

use crate::Level;
use crate::rules::{HEADER, REVIEW};
use serde::{Deserialize, Serialize};

pub const CANCEL: &str = "The ponytail rules above no longer apply.";
pub const REVIEW_OVER: &str = "The review is over, and the rules above apply again.";
pub const DROP_LINES: &str = "Drop the lines for ";
const CHANGED: &str = "PONYTAIL MODE CHANGED — level: ";

pub fn confirmation(level: Level) -> String {
    if level == Level::Off { "PONYTAIL MODE OFF".into() } else { format!("{CHANGED}{level}") }
}

/// What one of our texts tells the model.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Change {
    /// The whole rules.
    Copy(Level),
    /// Only the lines of a level, to replace those in the copy.
    Lines(Level),
    Review,
    ReviewOver,
    Cancel,
}

impl Change {
    /// Reads a hook's text back, whether we have just printed it or found it among other hooks' in a transcript.
    pub fn of(text: &str) -> Option<Self> {
        let (mut named, mut change) = (None, None);
        for line in text.lines() {
            let level_after = |lead| Level::parse(line.strip_prefix(lead)?).ok();
            named = level_after(CHANGED).or(named);
            match (level_after(HEADER), line) {
                (Some(Level::Review), _) | (_, REVIEW) => return Some(Self::Review),
                (Some(level), _) => return Some(Self::Copy(level)),
                (_, REVIEW_OVER) => return Some(Self::ReviewOver),
                // A new copy may follow.
                (_, CANCEL) => change = Some(Self::Cancel),
                _ if named.is_some() && line.contains(DROP_LINES) => return named.map(Self::Lines),
                _ => {}
            }
        }
        change
    }
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct Held {
    /// The level at which the model's copy of the rules stands. Turning off cancels the copy.
    pub copy: Option<Level>,
    /// The last thing that it was told is to review.
    pub review: bool,
    /// It has a level's lines, but has lost the copy that they belong to.
    #[serde(rename = "stray")]
    pub lines_without_copy: bool,
}

impl Held {
    pub fn at(level: Level) -> Self {
        match level {
            Level::Off => Self::default(),
            Level::Review => Self::default().after(Change::Review),
            _ => Self::default().after(Change::Copy(level)),
        }
    }

    pub fn after(self, change: Change) -> Self {
        match change {
            Change::Lines(_) if self.copy.is_none() => Self { lines_without_copy: true, ..Self::default() },
            Change::Copy(level) | Change::Lines(level) => Self { copy: Some(level), ..Self::default() },
            Change::Review => Self { review: true, ..self },
            Change::ReviewOver => Self { review: false, ..self },
            Change::Cancel => Self::default(),
        }
    }

    /// Whether the model works at `level`.
    pub fn is_at(self, level: Level) -> bool {
        if level == Level::Review { self.review } else { self == Self::at(level) }
    }
}
