//! Keeps one copy of the rules, at the right level, in the main agent's context.

use super::answer::Answer;
use super::harness::Keeps;
use super::{Event, Hook, flag, status_line};
use crate::Level;
use crate::command::{self, Command};
use crate::rules::{MAX_INJECTED, REVIEW, Rules};
use crate::settings::Settings;
use crate::state::{Delivered, State, StateFile, confirmation};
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

    match event {
        Event::Start => start(hook, &mut state.context),
        Event::Compact => state.context.lose(true),
        Event::Prompt | Event::Subagent => {
            if remembered.is_none() && unsaved.is_some() && profile.injects_at_start {
                // With no memory every prompt looks like the first, and copies would pile up.
                state.context = Delivered::at(state.mode());
            }
            let prompt = payload.fields.text("prompt").unwrap_or_default();
            if let Some(typed) = (profile.typed)(&prompt) {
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
            answer.rules = catch_up(&mut state.context, mode, &rules, &settings, switched, *event == Event::Start);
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

fn start(hook: &Hook, context: &mut Delivered) {
    context.started = true;
    let compacted = hook.payload.is("source", "compact");
    let kept = match hook.profile.keeps {
        Keeps::AllOnResume => hook.payload.is("source", "resume"),
        Keeps::PromptText => !compacted && !context.from_start,
        Keeps::Nothing => false,
    };
    if !kept {
        context.lose(compacted);
    }
}

/// What to tell a model that has `context`, so that it works at `mode`. `confirmed`: a notice names the level.
fn catch_up(
    context: &mut Delivered,
    mode: Level,
    rules: &Rules,
    settings: &Settings,
    confirmed: bool,
    at_start: bool,
) -> Option<String> {
    let was_reviewing = std::mem::replace(&mut context.review, mode == Level::Review);
    let change = match (mode, context.copy) {
        (Level::Off, _) => {
            context.copy = None;
            return confirmed.then(|| "The ponytail rules above no longer apply.".into());
        }
        (Level::Review, _) => return Some(if confirmed { REVIEW.into() } else { rules.text() }),
        (_, None) => {
            (context.copy, context.from_start) = (Some(mode), at_start);
            return Some(if std::mem::take(&mut context.compacted) { rules.continuing() } else { rules.text() });
        }
        (_, Some(old)) if old == mode => "The review is over, and the rules above apply again.".into(),
        (_, Some(old)) => {
            context.copy = Some(mode);
            let again = if was_reviewing { "The review is over. " } else { "" };
            let lines = rules.changes_from(&Rules::new(settings, old, false));
            format!("{again}Drop the lines for level {old}. The other rules stand.\n{lines}").trim_end().into()
        }
    };
    let mut text = if confirmed { change } else { format!("{}\n\n{change}", confirmation(mode)) };
    if text.len() > MAX_INJECTED {
        text = rules.text();
    }
    Some(text)
}

impl Delivered {
    fn at(mode: Level) -> Self {
        Self {
            copy: Some(mode).filter(|mode| Level::GRADED.contains(mode)),
            review: mode == Level::Review,
            ..Self::default()
        }
    }

    fn shows(&self, mode: Level) -> bool {
        match mode {
            Level::Off => self.copy.is_none() && !self.review,
            Level::Review => self.review,
            _ => self.copy == Some(mode) && !self.review,
        }
    }

    fn lose(&mut self, compacted: bool) {
        *self = Self { compacted, started: self.started, ..Self::default() };
    }
}
