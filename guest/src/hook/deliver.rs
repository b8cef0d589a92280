//! Keeps one copy of the rules, at the right level, in the main agent's context.

use super::answer::Answer;
use super::recall::recall;
use super::{Hook, difference, flag, holds, should_hold, status_line};
use crate::Level;
use crate::harness::Event;
use crate::rules::{MAX_INJECTED, Rules};
use crate::session::{Change, State};
use crate::wit::setup::Problem;

pub fn answer(hook: &Hook) -> Option<String> {
    let Hook { hooks, event, call, .. } = hook;
    let (file, remembered) = recall(hook);
    // With nothing to change, a prompt is answered without reading the settings.
    if hook.waiting() && *event != Event::Start {
        return None;
    }
    let unsaved = file.write_error().or_else(|| flag::write_error(hook));
    let mut state = remembered.clone().unwrap_or_else(|| State::new(hook.settings().default.value));
    if remembered.is_none() && unsaved.is_some() && *event == Event::Prompt && hooks.delivers_at_start() {
        // With no memory every prompt looks like the first, and copies would pile up.
        state.memory.assume(state.mode());
    }
    if *event == Event::Prompt && state.memory.is_childs_prompt(call.stamp) {
        file.save(&state);
        return None;
    }
    // The first prompt's hook will see the new process too. It may be running now, and a save would undo its own.
    if *event == Event::Start && call.process != state.memory.process && call.source != "compact" {
        return None;
    }

    let speaks = holds::update(hook, &mut state, remembered.is_none());
    if hook.transcripts.waiting() {
        return None;
    }
    let decision = should_hold::decide(hook, &mut state, unsaved.as_deref());
    let mut answer = Answer { notice: decision.notice, stops: decision.stops, ..Answer::default() };
    let (mode, starts) = (state.mode(), *event == Event::Start);
    let is_due = !answer.stops && decision.level.is_some_and(|level| difference::is_due(&state.memory, level));

    if speaks && (is_due || answer.notice.is_some() || starts && mode != Level::Off) {
        let (settings, offer) = (hook.settings(), (starts && is_due).then(|| status_line::offer(hook)).flatten());
        // Rendering is most of a hook's work, and a void round only has to ask for its files.
        let rules = Rules::new(settings, if hook.waiting() { Level::Off } else { mode }, false);
        if is_due {
            let text = difference::text(&state.memory, mode, &rules, settings, decision.switched, call.survives_resume);
            if let Some(change) = Change::of(&text) {
                state.memory.record(change, call.survives_resume, starts, call.stamp);
            }
            answer.offer = offer.filter(|offer| text.len() + "\n\n".len() + offer.len() <= MAX_INJECTED);
            answer.offer.iter().for_each(|_| status_line::note_offered(hook));
            answer.rules = Some(text);
        }
        if mode != Level::Off || answer.notice.is_some() {
            let forgetful = unsaved.filter(|_| answer.notice.is_none()).map(|cause| {
                let message = format!("ponytail cannot remember this session's level: {cause}");
                Problem::new(message, "Give it a state folder that it can write in.")
            });
            answer.warning =
                state.warn(settings.problems.iter().chain(&rules.problems).chain(&settings.notes).chain(&forgetful));
        }
    }

    if *event == Event::Prompt && hooks.name_of(Event::Sending).is_some() {
        state.memory.last_printed = Some(answer.for_model(hook)).filter(|text| !text.is_empty() && !answer.stops);
    }
    file.save(&state);
    if decision.switched || starts || remembered.is_none_or(|old| old.mode() != mode) {
        flag::mirror(hook, mode);
    }
    answer.envelope(hook)
}

/// Puts the prompt hook's text back, if another plugin's has replaced it.
pub fn again(hook: &Hook) -> Option<String> {
    let (file, state) = recall(hook);
    let (mut state, sending) = state.zip(hook.call.sending.as_ref())?;
    let text = state.memory.last_printed.take()?;
    file.save(&state);
    let whole = format!("{sending}\n\n<system_reminder>\n{text}\n</system_reminder>");
    let is_there = text.lines().next().is_some_and(|first| sending.contains(first));
    (!is_there).then(|| serde_json::json!({ "modifiedTransformedPrompt": whole }).to_string())
}
