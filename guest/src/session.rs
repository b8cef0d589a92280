//! One turn in a harness that builds each request afresh.

use crate::Level;
use crate::command::{self, Command};
use crate::disk::Disk;
use crate::rules::Rules;
use crate::settings::Settings;
use crate::state::{State, StateFile};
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
            notice = match parsed.as_ref().map(|(command, _)| command) {
                Some(command)
                    if scope.memory == Memory::Unknown
                        && !matches!(command, Command::ShowDefault | Command::SetDefault(_)) =>
                {
                    Some(NO_SESSION.into())
                }
                command => state.obey(command, disk, &load_settings, unsaved.as_deref()),
            };
            command = parsed.map(|(command, task)| session::Command {
                // The review skill is itself the task.
                task: (!task.is_empty() || command == Command::ReviewOnce).then(|| task.into()),
                status: command == Command::Status,
            });
        }
    }

    let reached = scope.subagent.as_ref().is_none_or(|agent_type| settings.reaches(agent_type));
    let rules = Rules::new(&settings, if reached { state.mode() } else { Level::Off }, scope.subagent.is_some());
    if *input != Input::Request && scope.subagent.is_none() {
        let warning = state.warn(settings.problems.iter().chain(&rules.problems));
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
        None => file.load().or_else(|| Some(State::new(parent()?.level))),
    };
    (Some(file), state)
}
