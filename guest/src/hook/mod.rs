//! Hooks: a harness runs us at each event, and what we print stays in its conversation.

mod answer;
mod conversation;
mod flag;
mod harness;
mod payload;
mod status_line;
mod subagent;

pub use status_line::status_line;

use crate::disk::Disk;
use crate::json::excerpt;
use crate::state::plain_name;
use crate::wit::files::Root;
use crate::wit::hook::Call;
use harness::Profile;
use payload::Payload;

#[derive(Clone, Copy, PartialEq)]
enum Event {
    Start,
    Prompt,
    Subagent,
    Compact,
}

impl Event {
    fn parse(name: &str) -> Result<Self, String> {
        match name {
            "session-start" => Ok(Self::Start),
            "prompt" => Ok(Self::Prompt),
            "subagent-start" => Ok(Self::Subagent),
            "compact" => Ok(Self::Compact),
            _ => Err(format!(
                "\"{}\" is not an event; use session-start, prompt, subagent-start or compact",
                excerpt(name)
            )),
        }
    }
}

/// One run of a hook.
struct Hook<'a> {
    disk: &'a Disk<'a>,
    profile: &'static Profile,
    event: Event,
    payload: Payload<'a>,
    program: Option<&'a str>,
}

pub fn answer(disk: &Disk, call: &Call) -> String {
    let record = |error: String| disk.write(Root::State, &format!("{}.error", plain_name(&call.harness)), Some(&error));
    let named = Profile::named(&call.harness).and_then(|profile| Ok((profile, Event::parse(&call.event)?)));
    let Ok((profile, event)) = named.map_err(record) else { return String::new() };

    let payload = Payload::parse(&call.payload);
    if let Some(why) = &payload.error {
        record(format!("the payload of {} was refused: {why}", call.event));
    }
    disk.work_in(payload.folder().as_deref());
    let hook = Hook { disk, profile, event, payload, program: call.program.as_deref() };
    let output = match event {
        Event::Subagent => subagent::answer(&hook),
        // A subagent's own events carry its parent's id, and must not touch the parent's state.
        Event::Start if hook.payload.in_subagent() => subagent::answer(&hook),
        Event::Prompt | Event::Compact if hook.payload.in_subagent() => None,
        Event::Prompt if hook.payload.error.is_some() => None,
        Event::Compact if !(profile.compacted)(&hook.payload) => None,
        Event::Start | Event::Prompt | Event::Compact => {
            conversation::answer(&hook).and_then(|answer| answer.envelope(profile, event))
        }
    };
    output.unwrap_or_default()
}
