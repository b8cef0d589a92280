//! What is remembered of one session, and how commands change it.

use crate::Level;
use crate::command::Command;
use crate::delivered::Delivered;
use crate::disk::Disk;
use crate::settings::{self, Settings};
use crate::wit::files::Root;
use crate::wit::setup::Problem;
use serde::{Deserialize, Serialize};

const VERSION: u32 = 1;
const SUFFIX: &str = ".session";
const IDLE_DAYS: u32 = 90;
/// Its age says when the folder was last pruned, so that few sessions pay for listing it.
const PRUNED: &str = "pruned";
const PRUNE_EVERY_DAYS: u32 = 7;

#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct State {
    version: u32,
    pub level: Level,
    /// `/ponytail-review` covers `level` until the next ordinary prompt.
    reviewing: bool,
    /// A hash of the warnings that the user last saw.
    warned: u32,
    /// Only hooks use this.
    #[serde(default)]
    pub context: Delivered,
}

impl State {
    pub fn new(level: Level) -> Self {
        Self { version: VERSION, level, reviewing: false, warned: 0, context: Delivered::default() }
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

    /// Acts on what the user typed, a command or not, and returns the answer to show.
    /// `unsaved` is why this state cannot be kept, in which case a switch must not be confirmed.
    pub fn obey(
        &mut self,
        command: Option<&Command>,
        disk: &Disk,
        settings: &dyn Fn() -> Settings,
        unsaved: Option<&str>,
    ) -> Option<String> {
        let result = match (command, unsaved) {
            (None | Some(Command::Task), _) => {
                self.reviewing = false;
                return None;
            }
            (Some(Command::Switch(_) | Command::ReviewOnce), Some(cause)) => {
                Err(format!("the level stays {}, as ponytail cannot remember another: {cause}", self.mode()))
            }
            (Some(Command::Switch(level)), None) => {
                (self.level, self.reviewing) = (*level, false);
                Ok(confirmation(*level))
            }
            (Some(Command::ReviewOnce), None) => {
                self.reviewing = true;
                Ok(format!("{}, until the next ordinary prompt", confirmation(Level::Review)))
            }
            (Some(Command::Status), _) => {
                self.warned = 0;
                Ok(format!("PONYTAIL STATUS — level: {}", self.mode()))
            }
            (Some(Command::ShowDefault), _) => Ok(settings::describe_default(&settings())),
            (Some(Command::SetDefault(level)), _) => settings::save_default(disk, &settings(), *level),
            (Some(Command::Mistake(why)), _) => Err(format!("{why}. The level stays {}.", self.mode())),
        };
        Some(result.unwrap_or_else(|why| format!("PONYTAIL ERROR — {why}")))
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

pub fn confirmation(level: Level) -> String {
    if level == Level::Off { "PONYTAIL MODE OFF".into() } else { format!("PONYTAIL MODE CHANGED — level: {level}") }
}

/// A session's file in the state root.
pub struct StateFile<'a> {
    disk: &'a Disk<'a>,
    name: String,
}

impl<'a> StateFile<'a> {
    pub fn new(disk: &'a Disk<'a>, harness: &str, id: &str) -> Self {
        Self { disk, name: format!("{}.{}{SUFFIX}", plain_name(harness), plain_name(id)) }
    }

    pub fn load(&self) -> Option<State> {
        State::decode(&self.disk.text(Root::State, &self.name).ok()??)
    }

    pub fn write_error(&self) -> Option<String> {
        self.disk.write_error(Root::State, &self.name)
    }

    /// Writes on change, and once a day so that a session in use never looks idle.
    pub fn save(&self, state: &State) {
        match self.disk.age_days(Root::State, &self.name) {
            Some(0) => return self.disk.set(Root::State, &self.name, Some(&state.encode())),
            Some(_) => {}
            None => self.prune(),
        }
        self.disk.write(Root::State, &self.name, Some(&state.encode()));
    }

    fn prune(&self) {
        if self.disk.age_days(Root::State, PRUNED).is_none_or(|days| days >= PRUNE_EVERY_DAYS) {
            self.disk.write(Root::State, PRUNED, Some(""));
            self.disk.prune(SUFFIX, IDLE_DAYS);
        }
    }
}

/// Keeps any two ids apart, even where file names ignore case.
pub fn plain_name(id: &str) -> String {
    const LONGEST: usize = 64;
    let is_plain = |c: &char| c.is_ascii_lowercase() || c.is_ascii_digit() || *c == '-';
    let kept: String = id.chars().take(LONGEST).filter(is_plain).collect();
    if kept == id { kept } else { format!("{kept}_{:016x}", hash(id)) }
}

/// FNV-1a. File names depend on it, so it cannot be the standard library's, which may change.
fn hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
