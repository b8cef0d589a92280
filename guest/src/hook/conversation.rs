//! Keeps one copy of the rules, at the right level, in the main agent's context.

use super::answer::Answer;
use super::payload::Payload;
use super::{Event, Hook, flag, status_line};
use crate::Level;
use crate::command::{self, Command};
use crate::delivered::Delivered;
use crate::rules::{MAX_INJECTED, Rules};
use crate::settings::Settings;
use crate::state::{State, StateFile};
use crate::wit::setup::Problem;
use std::cell::LazyCell;

pub fn answer(hook: &Hook) -> Option<Answer> {
    let Hook { disk, profile, event, payload, .. } = hook;
    let (file, remembered) = recall(hook);
    // With nothing to change, a prompt is answered from the session's file alone.
    if disk.waiting() && *event != Event::Start {
        return None;
    }
    let load_settings = || Settings::load(disk, None);
    let settings = LazyCell::new(load_settings);
    let unsaved = file.write_error().or_else(|| flag::write_error(hook));
    let mut state = remembered.clone().unwrap_or_else(|| State::new(settings.default.value));
    let (mut answer, mut switched) = (Answer::default(), false);
    let prompt = (*event == Event::Prompt).then(|| payload.fields.text("prompt").unwrap_or_default());

    match event {
        Event::Start => start(payload, &mut state.context),
        Event::Compact => state.context.lose(true),
        Event::Prompt | Event::Subagent => {
            if remembered.is_none() && unsaved.is_some() && profile.injects_at_start {
                // With no memory every prompt looks like the first, and copies would pile up.
                state.context = Delivered::at(state.mode());
            }
            if let Some(typed) = prompt.as_deref().and_then(profile.typed) {
                let command = command::parse(&typed).map(|(command, _)| command);
                switched = matches!(command, Some(Command::Switch(_) | Command::ReviewOnce)) && unsaved.is_none();
                answer.notice = state.obey(command.as_ref(), disk, &load_settings, unsaved.as_deref());
            }
        }
    }

    let mode = state.mode();
    let speaks = *event == Event::Prompt || *event == Event::Start && profile.injects_at_start;
    let behind = !state.context.shows(mode);
    if speaks && (behind || answer.notice.is_some() || *event == Event::Start && mode != Level::Off) {
        let rules = Rules::new(&settings, mode, false);
        if behind {
            let lasts = (profile.lasts)(prompt.as_deref());
            answer.rules = Some(state.context.catch_up(mode, &rules, &settings, switched, lasts));
        }
        if mode != Level::Off || answer.notice.is_some() {
            let forgetful = unsaved.filter(|_| answer.notice.is_none()).map(|cause| Problem {
                message: format!("ponytail cannot remember this session's level: {cause}"),
                fix: "Give it a state folder that it can write in.".into(),
            });
            answer.warning = state.warn(settings.problems.iter().chain(&rules.problems).chain(&forgetful));
        }
        if let (Event::Start, Some(rules)) = (event, &answer.rules) {
            answer.offer = status_line::offer(hook, &settings, MAX_INJECTED - rules.len());
        }
    }

    file.save(&state);
    if switched || *event == Event::Start || remembered.is_none_or(|old| old.mode() != mode) {
        flag::mirror(hook, mode);
    }
    Some(answer)
}

/// The session's file and what is known of the session. With no session id, the flag file has the level.
pub fn recall<'a>(hook: &Hook<'a>) -> (StateFile<'a>, Option<State>) {
    let id = hook.payload.session();
    let file = StateFile::new(hook.disk, hook.profile.name, id.as_deref().unwrap_or_default());
    let stored = file.load();
    let continues = hook.payload.is("source", "resume") || hook.payload.is("source", "compact");
    let state = match id {
        Some(_) => stored,
        None if hook.event == Event::Start && !continues => None,
        None => match flag::level(hook) {
            Some(level) if stored.as_ref().is_none_or(|state| state.mode() != level) => {
                let mut state = State::new(level);
                state.context = Delivered::at(level);
                Some(state)
            }
            _ => stored,
        },
    };
    (file, state)
}

fn start(payload: &Payload, context: &mut Delivered) {
    context.started = true;
    match payload.fields.text("source").as_deref() {
        // `new` is Copilot's, whose prompt hook overlaps its start hook and may have delivered first.
        Some("resume" | "new") => context.resume(),
        source => context.lose(source == Some("compact")),
    }
}
