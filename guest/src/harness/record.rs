//! The shape of a harness's record.

use super::{Launch, Payload, Site};
use crate::files::Result;
use crate::session::Change;
use crate::text::json::Object;
use crate::wit::chores::Process;
use crate::wit::observe::Run;
use crate::wit::setup::Problem;
use serde::{Deserialize, Serialize};
use serde_json::Value;

pub struct Harness {
    pub name: &'static str,
    pub title: &'static str,
    /// Its program, on `PATH`.
    pub command: &'static str,
    /// The folder of its settings: the variable that names it, and where it is below the home without that.
    pub profile: (&'static str, &'static str),
    /// None if it loads our JS or Python package instead.
    pub hooks: Option<Hooks>,
    pub plugin: Plugin,
    pub live: Live,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Event {
    Start,
    Prompt,
    Subagent,
    Compact,
    /// The prompt is about to go, with whatever hooks have added.
    Sending,
}

impl Event {
    pub const ALL: [(&str, Self); 5] = [
        ("session-start", Self::Start),
        ("prompt", Self::Prompt),
        ("subagent-start", Self::Subagent),
        ("compact", Self::Compact),
        ("sending", Self::Sending),
    ];

    pub fn name(self) -> &'static str {
        Self::ALL[self as usize].0
    }
}

pub struct Hooks {
    /// What our manifest asks for: the harness's name for each event, ours, and a matcher if any.
    pub events: &'static [(&'static str, Event, &'static str)],
    /// The manifest's entry that runs us with these words.
    pub handler: fn(&Launch, &[&str]) -> Value,
    /// Whether it sent this payload.
    pub sent: fn(&Payload, &Run) -> bool,
    /// It runs the plugins of other harnesses, so we may be called under their names, and twice for one event.
    pub borrows_plugins: bool,
    pub envelope: Envelope,
    /// The longest text that reaches the model whole with a prompt.
    pub prompt_room: usize,
    /// The model reads `&lt;` for `<`.
    pub escapes_angles: bool,
    /// The answer that shows a text and ends the turn with no model call.
    pub stop: Option<fn(&str) -> Value>,
    /// Whether text from a start event with this source reaches the model and stays. If not, a prompt brings it.
    pub speaks_at_start: fn(&str) -> bool,
    /// The sources whose start event may come after the first prompt's, and so must not forget what that sent.
    pub late_starts: &'static [&'static str],
    /// Whether text that is sent with this prompt, or with none at the start, is still there after a resume.
    pub survives_resume: fn(Option<&str>) -> bool,
    /// A variable that differs in each of its processes, where a resume's first prompt may come before its start event.
    pub process: &'static str,
    /// What the user typed, out of a prompt event. None if the user did not type it.
    pub typed: fn(&Payload) -> Option<String>,
    /// Whether a `compact` event means that the rules are gone.
    pub compacted: fn(&Payload) -> bool,
    /// A start event follows each compaction of the main agent, which its `compact` event only announces.
    pub restarts_after_compaction: bool,
    /// A subagent's task fires the prompt event just as the user's prompt does.
    pub children_look_typed: bool,
    pub spawn_tool: Option<SpawnTool>,
    pub transcript: Option<Transcript>,
    /// The files in the session's folder that it always gives the model.
    pub instructions: &'static [&'static str],
    /// The variable, and the folder below the home, for the original's flag files. Either may be empty.
    pub flags: (&'static str, &'static str),
    pub offers_status_line: bool,
}

impl Hooks {
    /// The harness's name for an event that our manifest asks for.
    pub fn name_of(&self, event: Event) -> Option<&'static str> {
        self.events.iter().find(|(_, ours, _)| *ours == event).map(|(theirs, ..)| *theirs)
    }

    /// Whether our manifest has the rules sent before the first prompt.
    pub fn delivers_at_start(&self) -> bool {
        self.name_of(Event::Start).is_some() && (self.speaks_at_start)("")
    }

    pub fn has_flags(&self) -> bool {
        !self.flags.0.is_empty()
    }
}

pub enum Envelope {
    /// `hookSpecificOutput`, and `systemMessage` for the user.
    Nested,
    /// One key for the model's text. Only the model can address the user.
    Flat(&'static str),
    /// One key for text that both see.
    Shared(&'static str),
}

/// Reaches a subagent by rewriting the tool call that starts it.
pub struct SpawnTool {
    pub names: &'static [&'static str],
    pub type_key: &'static str,
    pub event: &'static str,
    pub answer_key: &'static str,
    /// No version of the harness has a subagent event that delivers.
    pub only_way: bool,
}

pub struct Transcript {
    pub path: fn(&Payload, &Run) -> Option<String>,
    /// One line, in terms that all harnesses share.
    pub read: fn(&Object) -> Option<Entry>,
    /// How many folders down from their common top its transcripts are.
    pub depth: u8,
}

pub enum Entry {
    /// The opening of a transcript in a format that we know.
    Opening {
        /// The history so far is the file with this ending, up to this offset.
        base: Option<(String, u64)>,
        fork_of: Option<String>,
    },
    Message(Message),
    /// The harness's own instructions, which may hold an exported block.
    Instructions(String),
    /// Of all before it, only these messages stay.
    Compaction {
        id: Option<String>,
        kept: Vec<String>,
    },
    FailedCompaction,
    /// This message and all after it are gone.
    RewindTo(String),
    Removal(Vec<String>),
}

#[derive(Default)]
pub struct Message {
    pub id: Option<String>,
    pub parent: Parent,
    /// What a hook of ours said in it.
    pub change: Option<Change>,
    /// The harness drops it unless the model replies.
    pub awaits_reply: bool,
    pub is_reply: bool,
    /// When the model replied, as in RFC 3339.
    pub time: Option<String>,
    /// The session that it was copied from.
    pub fork_of: Option<String>,
}

#[derive(Default)]
pub enum Parent {
    #[default]
    Previous,
    None,
    Id(String),
}

pub struct Plugin {
    /// As `list` gives it.
    pub id: &'static str,
    pub files: Files,
    /// Each may fail where there is nothing left for it to do, so only `list` says how they went.
    pub add: &'static [Step],
    pub remove: &'static [Step],
    /// The harness's own account of its plugins.
    pub list: fn(&Site) -> Result<Vec<Listed>>,
    /// Removes the original, whose id in `list` stands in for `ID`.
    pub remove_other: Option<Step>,
    /// The settings that keep an installed plugin from running.
    pub obstacles: fn(&Site) -> Vec<Problem>,
    pub next_step: &'static str,
}

/// What goes in the plugin's folder.
pub enum Files {
    /// The runner, the skills, and these manifests by path.
    Manifests(fn(&Launch) -> Vec<(&'static str, String)>),
    /// The runner alone. `add` names it in the harness's settings.
    Runner,
    JsPackage,
    PythonPackage,
}

pub enum Step {
    /// The harness's own command, where `DIR` is the plugin's folder.
    Run(&'static str),
    Do(fn(&Site) -> Result),
}

#[derive(Default)]
pub struct Listed {
    pub id: String,
    pub disabled: bool,
    /// The folder that the harness runs it from, if that is a copy.
    pub copy: Option<String>,
}

pub enum Live {
    /// One headless prompt, given the recorder's URL and a scratch folder. An error is why that would not be safe.
    Run {
        start: fn(&Site, &str, &str) -> Result<Process>,
        /// The project's files that the harness gives the model.
        reads: &'static [&'static str],
        /// Takes the run in this folder out of the user's history.
        tidy: fn(&Site, &str),
    },
    /// Why not.
    Never(&'static str),
}

impl Live {
    /// For a run that leaves nothing in the user's history.
    pub const fn traceless(start: fn(&Site, &str, &str) -> Result<Process>, reads: &'static [&'static str]) -> Self {
        Self::Run { start, reads, tidy: |_, _| {} }
    }
}
