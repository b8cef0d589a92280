//! Step one: what the model holds. That is observed where a transcript shows it, and else remembered.

use super::replay::{self, Reading};
use super::{Hook, fork};
use crate::Level;
use crate::harness::Event;
use crate::rules::block;
use crate::session::{Change, Memory, State};
use crate::text::path;

/// Brings the memory up to this event, and says whether text that is sent now would reach the model.
pub fn update(hook: &Hook, state: &mut State, is_new: bool) -> bool {
    if let Some(parent) = hook.call.parent.as_ref().filter(|_| is_new).and_then(|id| fork::parent(hook, id)) {
        state.follow(&parent);
    }
    let (Hook { hooks, call, .. }, memory) = (hook, &mut state.memory);
    let came_early = std::mem::take(&mut memory.compaction_came_early);
    let speaks = match (hook.event, call.source.as_str()) {
        (Event::Compact, _) if hooks.restarts_after_compaction && memory.started => {
            memory.compacting_by_hand = call.by_hand;
            return false;
        }
        (Event::Compact, _) => {
            memory.lose(true);
            return false;
        }
        // Codex can compact a resumed session first, and then fire both start events.
        (Event::Start, "compact") if came_early => true,
        (Event::Start, "compact") => {
            memory.lose(true);
            // The transcript does not yet show what was kept. Where a prompt must come first, it can decide.
            let waits = std::mem::take(&mut memory.compacting_by_hand) && memory.bookmark.is_some();
            return (hooks.speaks_at_start)("compact") && !waits;
        }
        (Event::Start, source) => {
            memory.started = true;
            match source {
                _ if hooks.late_starts.contains(&source) => {}
                "resume" if call.stamp != 0 && call.stamp == memory.copy_stamp => {}
                "resume" | "fork" => memory.resume(),
                _ => memory.lose(false),
            }
            (hooks.speaks_at_start)(source)
        }
        _ => {
            if std::mem::replace(&mut memory.process, call.process) != call.process {
                memory.resume();
            }
            true
        }
    };
    if speaks {
        look(hook, state, is_new);
    }
    speaks
}

fn look(hook: &Hook, state: &mut State, is_new: bool) {
    let Hook { hooks, call, .. } = hook;
    let read = |memory: &Memory| replay::read(hook, call.transcript.as_ref()?, memory);
    let mut reading = read(&state.memory);
    if is_new || state.memory.seeks_parent {
        let named = reading.as_ref().and_then(|reading| reading.fork_of.as_deref());
        if let Some(parent) = named.and_then(|id| fork::parent(hook, id)) {
            fork::inherit(state, &parent, is_new);
            reading = read(&state.memory);
        } else if reading.is_none() && call.source == "fork" {
            return look_at_parent(hook, state);
        }
    }
    match reading {
        Some(reading) => {
            state.memory.seeks_parent = false;
            believe(hook, &mut state.memory, reading);
            // A session whose file is lost, or cannot be written, goes on at the level that the model has.
            if is_new && !state.chosen && state.memory.findings.last().is_some_and(|last| last.change != Change::Review)
            {
                state.level = state.memory.held.copy.unwrap_or(Level::Off);
            }
        }
        None if is_new && !hooks.instructions.is_empty() => state.memory.set_block(block_in_files(hook)),
        None => {}
    }
}

/// A fork with no transcript yet has all that its parent's shows.
fn look_at_parent(hook: &Hook, state: &mut State) {
    state.memory.seeks_parent = true;
    let Some((path, parent)) = fork::guess_parent(hook) else { return };
    fork::inherit(state, &parent, true);
    if let Some(reading) = replay::read(hook, &path, &state.memory) {
        believe(hook, &mut state.memory, reading);
    }
}

fn believe(hook: &Hook, memory: &mut Memory, mut reading: Reading) {
    const MOST_MISSES: u8 = 2;
    // We were told of a compaction that the transcript does not show. In doubt, two copies beat none.
    if memory.compacted && !memory.saw_compaction && !reading.compacted {
        reading.findings.clear();
    }
    if reading.compacted && reading.findings.is_empty() {
        (memory.compaction_came_early, memory.compacted) = (hook.event == Event::Start && !memory.compacted, true);
    }
    memory.saw_compaction = memory.compacted;
    if let Some(text) = reading.instructions.filter(|text| memory.block.is_some() || block::find(text).is_some()) {
        memory.block = block::level_in(&text, hook.settings());
    }
    let mut bookmark = reading.bookmark;
    bookmark.proven |= reading.saw_ours;
    let was_sent = memory.held.copy.is_some() && memory.block.is_none();
    bookmark.misses =
        bookmark.misses.saturating_add(u8::from(!bookmark.proven && was_sent && reading.replied && !reading.compacted));
    let is_trusted = bookmark.proven || bookmark.misses < MOST_MISSES;
    (memory.findings, memory.bookmark) = (reading.findings, Some(bookmark));
    if is_trusted {
        memory.add_up_findings();
        if memory.findings.is_empty() || (hook.hooks.survives_resume)(Some("/")) {
            memory.held_after_resume = memory.held;
        }
    }
}

fn block_in_files(hook: &Hook) -> Option<Level> {
    const MOST_READ: u32 = 256 << 10;
    let folder = hook.call.folder.as_ref()?;
    let read = |name: &&str| hook.transcripts.read(&path::join(folder, name), 0, None, MOST_READ);
    let files: Vec<_> = hook.hooks.instructions.iter().filter_map(read).collect();
    files.iter().filter(|file| file.start == 0).find_map(|file| block::level_in(&file.text, hook.settings()))
}
