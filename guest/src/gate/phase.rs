//! Whether the gate is open, as a fold over a session's events.

use crate::wit::gate::{Event, Phase, PromoteOn, Signal, Standing};

/// Stands for an event with no `seq`, which any later compaction comes after.
const UNNUMBERED: f64 = -1.0;

impl Phase {
    pub const NEW: Self = Self { boundary: None, tool_call: None, assistant_message: None };

    pub fn after(mut self, Event { signal, seq }: Event) -> Self {
        if seq.zip(self.boundary).is_some_and(|(seq, boundary)| seq <= boundary) {
            return self;
        }
        let latest = |mark: Option<f64>| Some(seq.unwrap_or(UNNUMBERED).max(mark.unwrap_or(UNNUMBERED)));
        let survives = |mark: &f64| seq.is_some_and(|seq| *mark > seq);
        match signal {
            Signal::ToolCall => self.tool_call = latest(self.tool_call),
            Signal::AssistantMessage => self.assistant_message = latest(self.assistant_message),
            Signal::Compaction => {
                self.boundary = seq.or(self.boundary);
                self.tool_call = self.tool_call.filter(survives);
                self.assistant_message = self.assistant_message.filter(survives);
            }
            Signal::FailedCompaction => {}
        }
        self
    }
}

impl Standing {
    pub fn is_open(&self) -> bool {
        let Self { config, phase: Some(phase), delegation_depth } = self else { return true };
        let promoted = match config.promote_on {
            PromoteOn::Either => phase.tool_call.or(phase.assistant_message),
            PromoteOn::ToolCall => phase.tool_call,
            PromoteOn::AssistantMessage => phase.assistant_message,
        };
        promoted.is_some() || !config.enabled || *delegation_depth > 0 && !config.include_subagents
    }
}
