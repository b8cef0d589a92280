//! Which hook is being run, and what matters in its payload. This is the only pass over the payload.

use crate::harness::{Event, Harness, Hooks, Payload};
use crate::rules::command::{self, Command};
use crate::text::{excerpt, hash};
use crate::wit::observe::{Arrival, Run};
use serde::{Deserialize, Serialize};

/// The manifests that other harnesses load too.
const BORROWED: [&str; 2] = ["claude", "copilot"];

#[derive(Default, Serialize, Deserialize)]
pub struct Call {
    /// None if it is unknown, or means nothing to us.
    pub event: Option<Event>,
    pub error: Option<String>,
    pub session: Option<String>,
    /// The session that this one continues or was forked from, if the payload says.
    pub parent: Option<String>,
    /// A hash that differs in each process of the harness, or 0.
    pub process: u64,
    pub folder: Option<String>,
    pub transcript: Option<String>,
    /// Why a session starts.
    pub source: String,
    /// In a fork, how long ago its parent's model last replied.
    pub seconds_since_reply: Option<f64>,
    /// None if the user did not type this prompt.
    pub typed: Option<Typed>,
    /// Whether our text would still be there after a resume.
    pub survives_resume: bool,
    pub compacted: bool,
    pub by_hand: bool,
    /// Set in a subagent's events.
    pub agent: Option<String>,
    pub agent_type: String,
    pub tool: Option<String>,
    /// The JSON arguments of a tool that starts a subagent.
    pub tool_input: Option<String>,
    /// The prompt as it is about to be sent.
    pub sending: Option<String>,
    /// The same for two runs of one event, and where the harness numbers its turns, for all events of a turn.
    pub stamp: u64,
    pub may_stop: bool,
    pub attended: bool,
    pub program: Option<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Typed {
    pub command: Option<Command>,
    pub has_task: bool,
}

pub fn variables() -> Vec<String> {
    let named = Harness::with_hooks().flat_map(|(_, hooks)| [hooks.flags.0, hooks.process]);
    named.filter(|name| !name.is_empty()).chain(Run::VARIABLES).map(Into::into).collect()
}

pub fn receive(run: &Run, payload: &str) -> Arrival {
    let payload = Payload::parse(payload);
    let word = |at: usize| run.arguments.get(at).map_or("", String::as_str);
    let is_bare = run.arguments.is_empty();
    let may_be = |hooks: &Hooks| is_bare || hooks.borrows_plugins && BORROWED.contains(&word(0));
    let senders = || Harness::with_hooks().filter(|(_, hooks)| may_be(hooks) && (hooks.sent)(&payload, run));
    let sender = senders().find(|(_, hooks)| hooks.borrows_plugins).or_else(|| senders().next());
    let harness = sender.map_or(if is_bare { BORROWED[0] } else { word(0) }, |(name, _)| name);

    let read = |hooks: &Hooks| {
        let event = if is_bare { implied_event(hooks, &payload) } else { Some(named_event(word(1))?) };
        // A borrowed manifest may ask for events that this harness's own would not.
        let event = event.filter(|event| sender.is_none() || hooks.name_of(*event).is_some());
        Ok(Call::read(hooks, event, &payload, run))
    };
    let hooks = Hooks::of(harness);
    let call = hooks.clone().and_then(read).unwrap_or_else(|why| Call { error: Some(why), ..Call::default() });
    let folder = hooks.ok().and_then(|hooks| run.folder(hooks.flags));
    Arrival { harness: harness.into(), folder, digest: serde_json::to_string(&call).unwrap_or_default() }
}

fn named_event(name: &str) -> Result<Event, String> {
    let found = Event::ALL.iter().find(|(other, _)| *other == name).map(|(_, event)| *event);
    found.ok_or_else(|| format!("\"{}\" is not an event; use {}", excerpt(name), Event::ALL.map(|it| it.0).join(", ")))
}

/// For a harness that has dropped the manifest's arguments.
fn implied_event(hooks: &Hooks, payload: &Payload) -> Option<Event> {
    let by_key = [("transformedPrompt", Event::Sending), ("prompt", Event::Prompt), ("source", Event::Start)];
    match payload.text("hook_event_name") {
        Some(name) => hooks.events.iter().find(|(theirs, ..)| *theirs == name).map(|(_, event, _)| *event),
        None => by_key.into_iter().find(|(key, _)| payload.has(key)).map(|(_, event)| event),
    }
}

impl Call {
    pub fn read(hooks: &Hooks, event: Option<Event>, payload: &Payload, run: &Run) -> Self {
        let is = |wanted| event == Some(wanted);
        let prompt = is(Event::Prompt).then(|| payload.fields.ends("prompt", 256).unwrap_or_default());
        let typed = is(Event::Prompt).then(|| (hooks.typed)(payload)).flatten().map(|text| {
            let (command, task) = command::parse(&text).unzip();
            Typed { command, has_task: task.is_some_and(|task| !task.is_empty()) }
        });
        let tool = payload.text("tool_name");
        let spawns =
            hooks.spawn_tool.as_ref().zip(tool.as_deref()).is_some_and(|(spawn, tool)| spawn.names.contains(&tool));
        let refusal = |(why, event): (&String, Event)| format!("the payload of {} was refused: {why}", event.name());
        let timed = || Some(payload.text("timestamp")? + prompt.as_deref().unwrap_or_default());
        let stamp = || timed().or_else(|| payload.text("generation_id")).map(|stamp| hash(&stamp));
        Self {
            event,
            error: payload.error.as_ref().zip(event).map(refusal),
            session: payload.session(),
            parent: payload.text("previous_session_id"),
            process: run.variable(hooks.process).map_or(0, hash),
            folder: payload.folder(),
            transcript: hooks.transcript.as_ref().and_then(|transcript| (transcript.path)(payload, run)),
            source: payload.text("source").unwrap_or_default(),
            seconds_since_reply: payload.fields.number("seconds_since_last_response"),
            typed,
            survives_resume: (hooks.survives_resume)(prompt.as_deref()),
            compacted: is(Event::Compact) && (hooks.compacted)(payload),
            by_hand: payload.fields.is("trigger", "manual"),
            agent: payload.agent(),
            agent_type: payload.agent_type().unwrap_or_default(),
            tool,
            tool_input: payload.fields.get("tool_input").filter(|_| spawns).map(|input| input.into()),
            sending: is(Event::Sending).then(|| payload.fields.text("transformedPrompt")).flatten(),
            stamp: hooks.borrows_plugins.then(stamp).flatten().unwrap_or_default(),
            may_stop: run.arguments.iter().any(|word| word == "--may-stop"),
            attended: run.variable("CLAUDE_CODE_SESSION_ATTENDED") != Some("0"),
            program: run.program.clone(),
        }
    }
}
