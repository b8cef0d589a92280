//! DeepSeek Harness's events, as the gate's signals.

use crate::wit::gate::{Event, Logged, Phase, Signal};

pub const LOGGED: [(&str, Signal); 3] = [
    ("tool/call", Signal::ToolCall),
    ("assistant/message", Signal::AssistantMessage),
    ("compaction/end", Signal::Compaction),
];

pub fn fold_log(phase: Phase, events: Vec<Logged>) -> Phase {
    let event = |Logged { type_, seq, failed }| {
        let (_, signal) = LOGGED.into_iter().find(|(name, _)| *name == type_)?;
        Some(Event {
            signal: if failed && signal == Signal::Compaction { Signal::FailedCompaction } else { signal },
            seq,
        })
    };
    events.into_iter().filter_map(event).fold(phase, Phase::after)
}
