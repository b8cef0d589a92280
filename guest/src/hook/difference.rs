//! Step three: the text that takes the model from what it holds to what it should.

use crate::Level;
use crate::rules::{MAX_INJECTED, REVIEW, Rules};
use crate::session::{CANCEL, Change, DROP_LINES, Finding, Held, Memory, REVIEW_OVER, confirmation};
use crate::settings::Settings;

pub fn is_due(memory: &Memory, level: Level) -> bool {
    memory.owes_lines || !memory.held.is_at(level) || !memory.held_at_most().is_at(level)
}

/// `confirmed`: a notice names the level.
pub fn text(
    memory: &Memory,
    level: Level,
    rules: &Rules,
    settings: &Settings,
    confirmed: bool,
    survives_resume: bool,
) -> String {
    let (held, at_most) = (memory.held, memory.held_at_most());
    let named = |text: &str| format!("{}\n\n{text}", confirmation(level));
    // An older copy that is brought back, by a resume or by a rewind that we cannot see yet, has nothing to cancel it.
    let after_resume = survives_resume && memory.held_after_resume.copy.is_some();
    let is_copy = |old: &Finding| matches!(old.change, Change::Copy(_)) && !old.awaits_reply;
    let after_rewind = !memory.compacted && memory.findings.iter().any(is_copy);
    let text = match (level, held.copy.filter(|_| at_most.copy.is_some())) {
        (Level::Off, _) => named(CANCEL),
        (Level::Review, _) if confirmed => REVIEW.into(),
        (Level::Review, _) => rules.text(),
        (_, None) if after_resume || after_rewind => named(&format!("{CANCEL}\n\n{}", rules.text())),
        (_, None) if memory.compacted => rules.continuing(),
        (_, None) => rules.text(),
        (_, Some(old)) if old == level && at_most.copy == held.copy && !memory.owes_lines => named(REVIEW_OVER),
        (_, Some(old)) => {
            let over = if held.review || at_most.review { "The review is over. " } else { "" };
            let which = if old != level && at_most == (Held { review: at_most.review, ..held }) {
                format!("level {old}")
            } else {
                "any other level".into()
            };
            named(
                format!("{over}{DROP_LINES}{which}. The other rules stand.\n{}", rules.own_lines(settings)).trim_end(),
            )
        }
    };
    if text.len() > MAX_INJECTED { rules.text() } else { text }
}
