//! The two filters: one for the parts of the system prompt, one for a step's messages.

use crate::wit::gate::{Message, Plan, Standing, Step};
use std::collections::HashSet;

const MAX_HELD: usize = 64;

/// The parts that are a harness's own instructions, or the rules, rather than injected context.
fn own_parts(harness: &str) -> &'static [&'static str] {
    match harness {
        "opencode" => &["base", "caller", "core/codemode"],
        "pi" => &["preamble", "tools", "rules", "docs", "addendum", "model", "cwd", "ponytail"],
        _ => &[],
    }
}

pub fn filter_contexts(standing: &Standing, harness: &str, names: &[String]) -> Vec<u32> {
    let own = own_parts(harness);
    let allowed =
        |name: &String| own.contains(&name.as_str()) || !own.is_empty() && standing.config.allow_kinds.contains(name);
    (0..).zip(names).filter(|(_, name)| standing.is_open() || allowed(name)).map(|(at, _)| at).collect()
}

pub fn filter_step(standing: &Standing, Step { claimed, messages, held }: &Step) -> Plan {
    let mut send: Vec<u32> = (0..messages.len() as u32).collect();
    let (ids, producers) = (ids(messages), messages.iter().filter_map(producer).collect::<HashSet<_>>());
    let is_stale =
        |old: &Message| has_id_in(old, &ids) || producer(old).is_some_and(|producer| producers.contains(&producer));
    let mut hold: Vec<u32> =
        (send.len() as u32..).zip(held).filter(|(_, old)| !is_stale(old)).map(|(at, _)| at).collect();

    if standing.is_open() {
        send.append(&mut hold);
    } else if let Some(claimed) = claimed {
        let claimed_ids = self::ids(claimed);
        let is_claimed = |message: &Message| message.claimed || has_id_in(message, &claimed_ids);
        let is_allowed =
            |message: &Message| message.kind.as_ref().is_some_and(|kind| standing.config.allow_kinds.contains(kind));
        // If a listener has replaced the user's message, we cannot tell it from an injection.
        if claimed.is_empty() || messages.iter().any(is_claimed) {
            send.retain(|&at| match &messages[at as usize] {
                message if is_claimed(message) || is_allowed(message) => true,
                message if message.snapshot => false,
                _ if hold.len() >= MAX_HELD => true,
                _ => {
                    hold.push(at);
                    false
                }
            });
        }
    }
    Plan { send, hold }
}

fn ids(messages: &[Message]) -> HashSet<&str> {
    messages.iter().filter_map(|message| message.id.as_deref()).collect()
}

fn has_id_in(message: &Message, ids: &HashSet<&str>) -> bool {
    message.id.as_deref().is_some_and(|id| ids.contains(id))
}

/// None where the source does not name one producer: the user's next message replaces nothing.
fn producer(message: &Message) -> Option<(&str, Option<&str>)> {
    Some((message.kind.as_deref().filter(|kind| *kind != "user")?, message.plugin.as_deref()))
}
