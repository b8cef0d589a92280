//! One turn in a harness that builds each request afresh.

use super::{State, StateFile};
use crate::Level;
use crate::files::Disk;
use crate::rules::command::{self, Command};
use crate::rules::{Rules, block};
use crate::settings::Settings;
use crate::wit::session::{self, Input, Memory, Reply, Scope};

const NO_SESSION: &str = "PONYTAIL ERROR — this harness does not say which session a slash command came from. \
    Send it as a message instead, with @ for the slash, such as: @ponytail ultra";

pub fn turn(disk: &Disk, scope: &Scope, input: &Input) -> Reply {
    disk.work_in(scope.folder.as_deref());
    let load_settings = || Settings::load(disk, scope.options.as_deref());
    let settings = load_settings();
    let (file, remembered) = recall(disk, scope);
    let mut state = remembered.clone().unwrap_or_else(|| State::new(settings.default.value));

    let (mut notice, mut command) = (None, None);
    match input {
        _ if scope.subagent.is_some() => {}
        Input::Request => {}
        Input::Start => {
            let quiet = settings.quiet_startup.value || state.mode() == Level::Off;
            notice = (!quiet).then(|| format!("Ponytail is on, at level {}.", state.mode()));
        }
        Input::Prompt(text) => {
            let parsed = command::parse(text);
            let unsaved = file.as_ref().and_then(StateFile::write_error);
            let has_task = parsed.as_ref().is_some_and(|(_, task)| !task.is_empty());
            notice = match parsed.as_ref().map(|(command, _)| command) {
                Some(command)
                    if scope.memory == Memory::Unknown
                        && !matches!(command, Command::ShowDefault | Command::SetDefault(_) | Command::Help) =>
                {
                    Some(NO_SESSION.into())
                }
                command => state.obey(command, has_task, disk, &load_settings, unsaved.as_deref()).notice,
            };
            command = parsed.map(|(command, task)| session::Command {
                // The review skill is itself the task.
                task: (!task.is_empty() || command == Command::ReviewOnce).then(|| task.into()),
                status: command == Command::Status,
            });
        }
    }

    let level = scope.subagent.as_ref().map_or(state.mode(), |kind| settings.subagent_level(state.mode(), kind));
    let rules = Rules::new(&settings, level, scope.subagent.is_some());
    if *input != Input::Request && scope.subagent.is_none() {
        let warning = state.warn(settings.problems.iter().chain(&rules.problems).chain(&settings.notes));
        notice = notice.into_iter().chain(warning).reduce(|notice, warning| format!("{notice}\n{warning}"));
    }
    if let Some(file) = &file {
        file.save(&state);
    }
    Reply {
        level: state.mode(),
        rules: rules.text(),
        notice,
        badge: if settings.hide_status.value { String::new() } else { state.mode().badge(false) },
        command,
        gate: settings.gate.value,
        store: (matches!(scope.memory, Memory::Stored(_))
            && scope.subagent.is_none()
            && remembered.as_ref() != Some(&state))
        .then(|| state.encode()),
    }
}

/// Parts of a system prompt without the exported rules, since the plugin brings its own at the session's level.
pub fn without_block(disk: &Disk, scope: &Scope, mut parts: Vec<String>) -> Vec<String> {
    if parts.iter().all(|part| block::find(part).is_none()) {
        return parts;
    }
    disk.work_in(scope.folder.as_deref());
    let default = Settings::load(disk, scope.options.as_deref()).default.value;
    let state = recall(disk, scope).1.unwrap_or_else(|| State::new(default));
    // Someone who has the plugin off by default has not turned the team's rules off.
    if state.chosen || state.mode() != Level::Off {
        for part in &mut parts {
            while let Some(range) = block::find(part) {
                part.replace_range(range, "");
            }
        }
    }
    parts
}

/// A notice for a harness in which only the model can reach the user.
pub fn relay(notice: &str) -> String {
    format!("{notice}\n(The user cannot see the above. Pass it on.)")
}

fn recall<'a>(disk: &'a Disk<'a>, scope: &Scope) -> (Option<StateFile<'a>>, Option<State>) {
    let lineage = match &scope.memory {
        Memory::Stored(text) => return (None, State::decode(text)),
        Memory::Unknown => return (None, None),
        Memory::File(lineage) => lineage,
    };
    let file = StateFile::new(disk, &scope.harness, &lineage.id);
    let parent = || StateFile::new(disk, &scope.harness, lineage.parent.as_ref()?).load();
    let state = match scope.subagent {
        Some(_) => parent().or(file.load()),
        None => file.load().or_else(|| {
            let mut fork = State::new(Level::Off);
            fork.follow(&parent()?);
            Some(fork)
        }),
    };
    (Some(file), state)
}
