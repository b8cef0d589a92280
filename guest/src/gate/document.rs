//! `ponytail gate`: one step of DeepSeek Harness's shapes, as a JSON document.

use super::{LOGGED, configure, filter_contexts, filter_step, fold_log};
use crate::text::excerpt;
use crate::text::json::{self, Object};
use crate::wit::gate::{Logged, Message, Phase, Standing, Step};
use std::collections::HashSet;

const KEYS: [&str; 7] = ["config", "delegationDepth", "events", "contexts", "claimed", "messages", "held"];

pub fn filter_document(json: &str) -> Result<String, String> {
    filter(json).map_err(|why| format!("the gate's input: {why}"))
}

fn filter(json: &str) -> Result<String, String> {
    let input = Object::parse(json)?;
    json::check(json)?;
    if let Some(key) = input.0.iter().map(|(key, _)| &**key).find(|key| !KEYS.contains(key)) {
        return Err(format!("unknown key \"{}\"; the keys are {}", excerpt(key), KEYS.join(", ")));
    }
    let list =
        |key| input.get(key).map(|_| input.list(key).ok_or_else(|| format!("{key} must be an array"))).transpose();
    let [events, contexts, messages, held] =
        ["events", "contexts", "messages", "held"].map(|key| list(key).map(Option::unwrap_or_default));
    let (contexts, claimed, messages, held) = (contexts?, list("claimed")?, messages?, held?);
    let depth = input.get("delegationDepth").map_or(Ok(0), serde_json::from_str);
    let standing = Standing {
        config: configure(input.get("config"))?,
        phase: Some(fold_log(Phase::NEW, events?.into_iter().filter_map(event).collect::<Result<_, _>>()?)),
        delegation_depth: depth.map_err(|_| "delegationDepth must be a whole number, 0 or more")?,
    };

    // A pipe cannot carry object identity, so equal text stands for it.
    let same: HashSet<_> = claimed.iter().flatten().copied().collect();
    let read = |list: &[&str]| list.iter().map(|raw| message(raw, same.contains(raw))).collect();
    let plan = filter_step(
        &standing,
        &Step { claimed: claimed.as_deref().map(read), messages: read(&messages), held: read(&held) },
    );
    let kept = filter_contexts(&standing, "", &vec![String::new(); contexts.len()]);

    let pick =
        |list: &[&str], positions: &[u32]| positions.iter().map(|&at| list[at as usize]).collect::<Vec<_>>().join(",");
    let all = [messages, held].concat();
    let (open, contexts, messages, held) =
        (standing.is_open(), pick(&contexts, &kept), pick(&all, &plan.send), pick(&all, &plan.hold));
    Ok(format!(r#"{{"open":{open},"contexts":[{contexts}],"messages":[{messages}],"held":[{held}]}}"#))
}

/// A type that is ours but for its punctuation would otherwise leave the gate shut in silence.
fn event(raw: &str) -> Option<Result<Logged, String>> {
    let event = Object::read(raw)?;
    let type_ = event.text("type")?;
    let letters = |text: &str| text.chars().filter(char::is_ascii_alphabetic).collect::<String>().to_ascii_lowercase();
    let is_meant = |name: &str| {
        letters(name) == letters(&type_) || name.split('/').next() == Some("compaction") && type_ == "compaction"
    };
    let (name, _) =
        LOGGED.iter().find(|(name, _)| *name == type_).or_else(|| LOGGED.iter().find(|(name, _)| is_meant(name)))?;
    Some(match *name == type_ {
        true => Ok(Logged { type_, seq: event.number("seq"), failed: event.object("data").get("error").is_some() }),
        false => Err(format!("no event is of type \"{}\"; did you mean {name}?", excerpt(&type_))),
    })
}

fn message(raw: &str, claimed: bool) -> Message {
    let message = Object::read(raw).unwrap_or_default();
    let source = message.object("source");
    Message {
        id: message.text("id").or_else(|| message.get("id").map(|id| id.into())),
        kind: source.text("kind"),
        plugin: source.text("plugin"),
        snapshot: source.text("form").is_some_and(|form| form == "snapshot"),
        claimed,
    }
}
