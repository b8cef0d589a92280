//! A fork keeps its parent's level.

use super::Hook;
use crate::harness::{Entry, Message};
use crate::session::{State, StateFile};
use crate::text::json::Object;
use crate::text::{path, time};

pub fn parent(hook: &Hook, id: &str) -> Option<State> {
    StateFile::new(hook.disk, hook.name, id).load()
}

/// A new fork also takes what is remembered of the history that it shares.
pub fn inherit(state: &mut State, parent: &State, is_new: bool) {
    if !state.chosen || state.memory.level_is_guessed {
        state.follow(parent);
    }
    state.memory.level_is_guessed = state.memory.seeks_parent && is_new;
    if is_new {
        let own = std::mem::replace(&mut state.memory, parent.memory.clone());
        let memory = &mut state.memory;
        (memory.started, memory.seeks_parent, memory.level_is_guessed) =
            (own.started, own.seeks_parent, own.level_is_guessed);
    }
}

/// For a fork that names no parent and has no transcript yet. The parent is the session beside it whose model last
/// replied just as long ago as the payload says. The fork's own transcript later confirms or corrects that.
pub fn guess_parent(hook: &Hook) -> Option<(String, State)> {
    const MOST_TRIED: usize = 8;
    const TAIL: u32 = 512 << 10;
    /// The payload's figure is rounded, and the hook takes time to start.
    const SLACK_MS: u64 = 2500;
    const ENDING: &str = ".jsonl";

    let listing = hook.transcripts.find(path::split(hook.call.transcript.as_ref()?)?.0, ENDING, 0)?;
    let mut by_time: Vec<_> = listing.files.iter().enumerate().map(|(at, (_, written))| (*written, at)).collect();
    by_time.sort_unstable();
    let mut files: Vec<_> = by_time.iter().map(|(_, at)| &listing.files[*at]).collect();
    let path = match hook.call.seconds_since_reply {
        None => &files.last()?.0,
        Some(seconds) => {
            let replied = listing.now.saturating_sub((seconds * 1000.0) as u64);
            files.retain(|(_, written)| written + SLACK_MS >= replied);
            // The parent was last written either just after that reply, or lately.
            if files.len() > MOST_TRIED {
                files.drain(MOST_TRIED / 2..files.len() - MOST_TRIED / 2);
            }
            let distance = |path: &str| {
                Some(last_reply(hook, &hook.transcripts.read(path, 0, None, TAIL)?.text)?.abs_diff(replied))
            };
            let tried = files.iter().filter_map(|(path, _)| Some((distance(path)?, path)));
            tried.min().filter(|(distance, _)| *distance <= SLACK_MS && !hook.transcripts.waiting())?.1
        }
    };
    Some((path.clone(), parent(hook, path::split(path)?.1.strip_suffix(ENDING)?)?))
}

fn last_reply(hook: &Hook, text: &str) -> Option<u64> {
    let read = hook.hooks.transcript.as_ref()?.read;
    text.lines().rev().find_map(|line| match read(&Object::read(line)?)? {
        Entry::Message(Message { time: Some(time), .. }) => time::milliseconds(&time),
        _ => None,
    })
}
