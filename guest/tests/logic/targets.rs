//! What must hold of our parsers for any input. `mutation` tries them briefly, and `scripts/fuzz` at length.

use crate::host::Host;
use ponytail_guest::{Level, command, config, gate, rules};
use serde::de::IgnoredAny;

pub fn commands(text: &str) {
    if let Some((_, task)) = command::parse(text) {
        assert!(text.contains(task));
    }
}

pub fn skill_filter(text: &str) {
    for level in Level::GRADED {
        let filtered = rules::filter(text, level, Some("ponytail"), false);
        let mut source = text.lines();
        assert!(
            filtered.lines().all(|kept| source.any(|line| line.trim_end() == kept.trim_end())),
            "a line was changed or moved"
        );
    }
}

pub fn payloads(text: &str) {
    for harness in ["claude", "copilot", "gemini", "qoder"] {
        let mut host = Host::default();
        for event in ["prompt", "compact", "subagent-start", "session-start"] {
            let answer = host.hook(harness, event, text);
            assert!(answer.is_empty() || serde_json::from_str::<IgnoredAny>(&answer).is_ok(), "{answer}");
        }
    }
}

pub fn config_edits(text: &str) {
    let edited = config::with_default(text, Level::Lite);
    let Ok(mut expected) = config::parse(text) else {
        return assert!(edited.is_err(), "a broken file would be overwritten");
    };
    expected.insert("defaultMode".into(), "lite".into());
    assert_eq!(config::parse(&edited.unwrap()), Ok(expected));
}

pub fn gate_input(text: &str) {
    if let Ok(answer) = gate::filter_document(text) {
        serde_json::from_str::<IgnoredAny>(&answer).unwrap();
    }
}
