//! Hooks: a harness runs us at each event, and what we print stays in its conversation.
//!
//! `call` reads the payload. `deliver` then takes three steps: what the model `holds`, what it `should_hold`, and
//! the text for the `difference`.

mod answer;
mod call;
mod deliver;
mod difference;
mod flag;
mod fork;
mod holds;
mod recall;
mod replay;
mod should_hold;
mod status_line;
mod subagent;

pub use call::{receive, variables};
pub use status_line::status_line;

use crate::files::{Disk, Transcripts};
use crate::harness::{Event, Hooks};
use crate::session::plain_name;
use crate::settings::Settings;
use crate::wit::files::Root;
use crate::wit::observe::{Arrival, Run};
use call::Call;
use std::cell::OnceCell;

/// One run of a hook.
struct Hook<'a> {
    disk: &'a Disk<'a>,
    transcripts: &'a Transcripts<'a>,
    name: &'a str,
    hooks: &'static Hooks,
    event: Event,
    call: Call,
    /// Read only when needed: most prompts are answered without them.
    settings: OnceCell<Settings>,
}

impl Hook<'_> {
    fn settings(&self) -> &Settings {
        self.settings.get_or_init(|| Settings::load(self.disk, None))
    }

    /// Whether this round is void.
    fn waiting(&self) -> bool {
        self.disk.waiting() || self.transcripts.waiting()
    }
}

/// For a host that makes no looks.
pub fn answer(disk: &Disk, call: &crate::wit::hook::Call) -> String {
    let arguments = vec![call.harness.clone(), call.event.clone()];
    let run = Run { arguments, variables: Vec::new(), home: None, program: call.program.clone() };
    respond(disk, &Transcripts::new(None), &receive(&run, &call.payload))
}

pub fn respond(disk: &Disk, transcripts: &Transcripts, arrival: &Arrival) -> String {
    let call: Call = serde_json::from_str(&arrival.digest).unwrap_or_default();
    if let Some(error) = &call.error {
        disk.set(Root::State, &format!("{}.error", plain_name(&arrival.harness)), Some(error));
    }
    let (Ok(hooks), Some(event)) = (Hooks::of(&arrival.harness), call.event) else { return String::new() };
    disk.work_in(call.folder.as_deref());
    let hook = Hook { disk, transcripts, name: &arrival.harness, hooks, event, call, settings: OnceCell::new() };
    let output = match event {
        Event::Subagent => subagent::answer(&hook),
        // A subagent's own events carry its parent's id, and must not touch the parent's state.
        Event::Start if hook.call.agent.is_some() => subagent::answer(&hook),
        _ if hook.call.agent.is_some() => None,
        Event::Prompt if hook.call.error.is_some() => None,
        Event::Compact if !hook.call.compacted => None,
        Event::Sending => deliver::again(&hook),
        Event::Start | Event::Prompt | Event::Compact => deliver::answer(&hook),
    };
    output.unwrap_or_default()
}
