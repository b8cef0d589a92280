//! Finds what is remembered of a hook's session.

use super::{Hook, flag};
use crate::harness::Event;
use crate::session::{State, StateFile};

/// The session's file and its state. With no session id, the flag file has the level.
pub fn recall<'a>(hook: &Hook<'a>) -> (StateFile<'a>, Option<State>) {
    let file = StateFile::new(hook.disk, hook.name, hook.call.session.as_deref().unwrap_or_default());
    let stored = file.load();
    let continues = ["resume", "compact"].contains(&hook.call.source.as_str());
    let state = match hook.call.session {
        Some(_) => stored,
        None if hook.event == Event::Start && !continues => None,
        None => match flag::level(hook) {
            Some(level) if stored.as_ref().is_none_or(|state| state.mode() != level) => {
                let mut state = State::new(level);
                state.memory.assume(level);
                Some(state)
            }
            _ => stored,
        },
    };
    (file, state)
}
