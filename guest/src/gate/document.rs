//! `ponytail gate`: one step of DeepSeek Harness's shapes, as a JSON document.

use super::{configure, filter_contexts, filter_step};
use crate::json::{Object, excerpt};
use crate::wit::gate::{Event, Message, Phase, Signal, Standing, Step};
use serde_json::value::RawValue;
use std::collections::BTreeSet;

const KEYS: [&str; 7] = ["config", "delegationDepth", "events", "contexts", "claimed", "messages", "held"];

pub fn filter_document(json: &str) -> Result<String, String> {
    filter(json).map_err(|why| format!("the gate's input: {why}"))
}

fn filter(json: &str) -> Result<String, String> {
    let input = Object::parse(json)?;
    if let Some(key) = input.0.keys().find(|key| !KEYS.contains(&key.as_str())) {
        return Err(format!("unknown key \"{}\"; the keys are {}", excerpt(key), KEYS.join(", ")));
    }
    let list =
        |key| input.get(key).map(|_| input.list(key).ok_or_else(|| format!("{key} must be an array"))).transpose();
    let [events, contexts, messages, held] =
        ["events", "contexts", "messages", "held"].map(|key| list(key).map(Option::unwrap_or_default));
    let (contexts, claimed, messages, held) = (contexts?, list("claimed")?, messages?, held?);
    let depth = input.get("delegationDepth").map_or(Ok(0), |depth| serde_json::from_str(depth.get()));
    let standing = Standing {
        config: configure(input.get("config").map(RawValue::get))?,
        phase: Some(events?.into_iter().filter_map(event).fold(Phase::NEW, Phase::after)),
        delegation_depth: depth.map_err(|_| "delegationDepth must be a whole number, 0 or more")?,
    };

    // A pipe cannot carry object identity, so equal text stands for it.
    let same: BTreeSet<_> = claimed.iter().flatten().map(|raw| raw.get()).collect();
    let read = |list: &[&RawValue]| list.iter().map(|raw| message(raw, same.contains(raw.get()))).collect();
    let plan = filter_step(
        &standing,
        &Step { claimed: claimed.as_deref().map(read), messages: read(&messages), held: read(&held) },
    );
    let kept = filter_contexts(&standing, "", &vec![String::new(); contexts.len()]);

    let pick = |list: &[&RawValue], positions: &[u32]| {
        positions.iter().map(|&at| list[at as usize].get()).collect::<Vec<_>>().join(",")
    };
    let all = [messages, held].concat();
    let (open, contexts, messages, held) =
        (standing.is_open(), pick(&contexts, &kept), pick(&all, &plan.send), pick(&all, &plan.hold));
    Ok(format!(r#"{{"open":{open},"contexts":[{contexts}],"messages":[{messages}],"held":[{held}]}}"#))
}

fn event(raw: &RawValue) -> Option<Event> {
    let event = Object::from_raw(raw)?;
    let signal = match event.text("type")?.as_str() {
        "tool/call" => Signal::ToolCall,
        "assistant/message" => Signal::AssistantMessage,
        "compaction/end" if event.object("data").is_some_and(|data| data.get("error").is_some()) => {
            Signal::FailedCompaction
        }
        "compaction/end" => Signal::Compaction,
        _ => return None,
    };
    Some(Event { signal, seq: event.number("seq") })
}

fn message(raw: &RawValue, claimed: bool) -> Message {
    let message = Object::from_raw(raw).unwrap_or_default();
    let source = message.object("source").unwrap_or_default();
    Message {
        id: message.text("id").or_else(|| message.get("id").map(|id| id.get().into())),
        kind: source.text("kind"),
        plugin: source.text("plugin"),
        snapshot: source.text("form").is_some_and(|form| form == "snapshot"),
        claimed,
    }
}
