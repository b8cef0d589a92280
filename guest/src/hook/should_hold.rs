//! Step two: what the model should hold, which is the level that the user chose.

use super::Hook;
use super::call::Typed;
use crate::Level;
use crate::rules::command::Command;
use crate::session::{Outcome, State};
use crate::settings::Settings;

pub struct Decision {
    /// None if what the model holds is not ours to change.
    pub level: Option<Level>,
    /// The answer to a command.
    pub notice: Option<String>,
    pub switched: bool,
    /// The prompt is a command alone, and needs no model call.
    pub stops: bool,
}

pub fn decide(hook: &Hook, state: &mut State, unsaved: Option<&str>) -> Decision {
    let Hook { disk, hooks, call, .. } = hook;
    let (mut outcome, mut stops) = (Outcome::default(), false);
    if let Some(Typed { command, has_task }) = &call.typed {
        outcome = state.obey(command.as_ref(), *has_task, disk, &|| Settings::load(disk, None), unsaved);
        let is_alone = !has_task && outcome.notice.is_some() && *command != Some(Command::ReviewOnce);
        stops = is_alone && call.may_stop && hooks.stop.is_some();
    }
    if outcome.switched {
        // The user may be typing it again because a rewind that we cannot see yet has undone it.
        state.memory.owes_lines = Level::GRADED.contains(&state.mode());
        state.memory.level_is_guessed = false;
    }
    // Someone who has the plugin off by default has not turned the team's exported rules off.
    let leaves_block =
        state.mode() == Level::Off && !state.chosen && state.memory.findings.is_empty() && state.memory.block.is_some();
    Decision { level: (!leaves_block).then(|| state.mode()), notice: outcome.notice, switched: outcome.switched, stops }
}
