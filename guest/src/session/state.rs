//! A session's level, and how commands change it.

use super::{Memory, confirmation};
use crate::Level;
use crate::files::Disk;
use crate::rules::command::Command;
use crate::rules::skills;
use crate::settings::{self, Settings};
use crate::text::hash;
use crate::wit::setup::Problem;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct State {
    version: u32,
    pub level: Level,
    /// A review covers `level` until the next ordinary prompt.
    reviewing: bool,
    /// A hash of the warnings that the user last saw.
    warned: u32,
    /// The user chose the level, which is otherwise the default.
    #[serde(default)]
    pub chosen: bool,
    /// What `/ponytail on` goes back to.
    #[serde(default)]
    last_on: Option<Level>,
    /// Only hooks use this.
    #[serde(default, rename = "context")]
    pub memory: Memory,
}

/// What came of a prompt.
#[derive(Default)]
pub struct Outcome {
    /// The answer to a command.
    pub notice: Option<String>,
    /// The user named a level, and has it.
    pub switched: bool,
}

impl State {
    pub fn new(level: Level) -> Self {
        let memory = Memory::default();
        Self { version: VERSION, level, reviewing: false, warned: 0, chosen: false, last_on: None, memory }
    }

    /// Garbage is no state.
    pub fn decode(text: &str) -> Option<Self> {
        serde_json::from_str(text).ok().filter(|state: &Self| state.version == VERSION)
    }

    pub fn encode(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }

    /// The level in force.
    pub fn mode(&self) -> Level {
        if self.reviewing { Level::Review } else { self.level }
    }

    /// Takes the level of the session that this one was forked from.
    pub fn follow(&mut self, parent: &Self) {
        (self.level, self.chosen, self.last_on) = (parent.level, parent.chosen, parent.last_on);
    }

    /// Acts on what the user typed, a command or not.
    /// `unsaved` is why this state cannot be kept, in which case a switch must not be confirmed.
    pub fn obey(
        &mut self,
        command: Option<&Command>,
        has_task: bool,
        disk: &Disk,
        settings: &dyn Fn() -> Settings,
        unsaved: Option<&str>,
    ) -> Outcome {
        if command.is_none() || has_task {
            self.reviewing = false;
        }
        let answer = match command {
            Some(Command::Switch(level)) => return self.switch(Some(*level), unsaved),
            Some(Command::ReviewOnce) => return self.switch(None, unsaved),
            Some(Command::On) => return self.switch(Some(self.level_when_on(settings)), unsaved),
            Some(Command::Task) if self.level == Level::Off => {
                return self.switch(Some(self.level_when_on(settings)), unsaved);
            }
            None | Some(Command::Task | Command::Mention) => return Outcome::default(),
            Some(Command::Status) => {
                self.warned = 0;
                Ok(format!("PONYTAIL STATUS — level: {}", self.mode()))
            }
            Some(Command::Help) => Ok(format!("PONYTAIL HELP — level: {}\n\n{}", self.mode(), skills::help_card())),
            Some(Command::ShowDefault) => Ok(settings::describe_default(&settings())),
            Some(Command::SetDefault(level)) => settings::save_default(disk, &settings(), *level),
            Some(Command::Mistake(why)) => Err(format!("{why}. The level stays {}.", self.mode())),
        };
        Outcome { notice: Some(answer.unwrap_or_else(error)), switched: false }
    }

    /// With no level, to a review that lasts until the next ordinary prompt.
    fn switch(&mut self, level: Option<Level>, unsaved: Option<&str>) -> Outcome {
        let notice = match (level, unsaved) {
            (_, Some(cause)) => {
                error(format!("the level stays {}, as ponytail cannot remember another: {cause}", self.mode()))
            }
            (Some(level), None) => {
                self.last_on = Some(self.level).filter(|old| Level::GRADED.contains(old)).or(self.last_on);
                (self.level, self.reviewing, self.chosen) = (level, false, true);
                confirmation(level)
            }
            (None, None) => {
                self.reviewing = true;
                format!("{}, until the next ordinary prompt", confirmation(Level::Review))
            }
        };
        Outcome { notice: Some(notice), switched: unsaved.is_none() }
    }

    fn level_when_on(&self, settings: &dyn Fn() -> Settings) -> Level {
        let graded = |level| Some(level).filter(|level| Level::GRADED.contains(level));
        graded(self.level).or(self.last_on).or_else(|| graded(settings().default.value)).unwrap_or(Level::Full)
    }

    /// The problems as a message, unless the user has just seen the same.
    pub fn warn<'a>(&mut self, problems: impl Iterator<Item = &'a Problem>) -> Option<String> {
        const MOST_SHOWN: usize = 5;
        let lines: Vec<_> = problems
            .take(MOST_SHOWN)
            .map(|problem| format!("PONYTAIL WARNING — {}. {}", problem.message.trim_end_matches('?'), problem.fix))
            .collect();
        let text = lines.join("\n");
        let hash = if text.is_empty() { 0 } else { hash(&text) as u32 };
        (std::mem::replace(&mut self.warned, hash) != hash && !text.is_empty()).then_some(text)
    }
}

fn error(why: String) -> String {
    format!("PONYTAIL ERROR — {why}")
}
