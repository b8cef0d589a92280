//! What must hold of our parsers for any input. `mutation` tries them briefly, and `scripts/fuzz` at length.

use crate::host::Host;
use ponytail_guest::rules::command::{self, Command};
use ponytail_guest::settings::{self, Settings};
use ponytail_guest::setup::export;
use ponytail_guest::text::{self, jsonc, pattern::Pattern};
use ponytail_guest::wit::scan::Task;
use ponytail_guest::{Level, gate, harness, mcp, rules, scan};
use serde::de::IgnoredAny;
use serde_json::{Value, json};

pub fn commands(text: &str) {
    let command = |text: &str| command::parse(text).map(|(command, _)| command);
    assert_eq!(command(&format!("see {text}")), None, "a command counted in mid-sentence");
    assert_eq!(command(&format!("/ponytail lite {text}")), Some(Command::Switch(Level::Lite)));
    assert_eq!(command(&format!(" {text}\n")), command(text));
}

pub fn skill_filter(text: &str) {
    for level in Level::GRADED {
        let (filtered, mut source) =
            (rules::filter(text, level, Some("ponytail"), false), text::lines(text).map(text::printable));
        assert!(
            filtered.lines().all(|kept| source.any(|line| line.starts_with(kept.trim_end()))),
            "a line was changed or moved"
        );
    }
}

pub fn payloads(text: &str) {
    for harness in harness::Harness::with_hooks().map(|(name, _)| name).chain([""]) {
        let mut host = Host::default();
        for event in ["prompt", "compact", "subagent-start", "session-start"] {
            let answer = host.hook(harness, event, text);
            assert!(answer.is_empty() || serde_json::from_str::<IgnoredAny>(&answer).is_ok(), "{answer}");
        }
    }
}

pub fn config_edits(text: &str) {
    let edited = settings::with_default(text, Level::Lite);
    let Ok(mut expected) = jsonc::parse(text) else {
        return assert!(edited.is_err(), "a broken file would be overwritten");
    };
    expected.insert("defaultMode".into(), "lite".into());
    let edited = edited.unwrap();
    assert_eq!(jsonc::parse(&edited).as_ref(), Ok(&expected));
    expected.remove("defaultMode");
    assert_eq!(jsonc::parse(&jsonc::remove(&edited, &[], &|key, _| key == "defaultMode").unwrap()), Ok(expected));
}

pub fn gate_input(text: &str) {
    if let Ok(answer) = gate::filter_document(text) {
        serde_json::from_str::<IgnoredAny>(&answer).unwrap();
    }
}

/// Whatever a transcript holds, a switch is confirmed and its lines are sent.
pub fn transcripts(text: &str) {
    let path = "/home/.copilot/session-state/s/events.jsonl";
    for harness in ["claude", "codex", "copilot", "gemini"] {
        let mut host = Host::default();
        for (event, prompt) in [("session-start", ""), ("prompt", "hello"), ("prompt", "/ponytail ultra")] {
            *host.transcripts.entry(path.into()).or_default() += text;
            let answer = host.hook(
                harness,
                event,
                json!({ "session_id": "s", "transcript_path": path, "source": "fork", "prompt": prompt }),
            );
            assert!(!prompt.starts_with('/') || answer.contains("| **ultra** |"), "{answer}");
        }
    }
}

pub fn scanned_files(text: &str) {
    for path in "py ts rs go cs rb php sh lua md html ps1 vb bat".split(' ').map(|ending| format!("a.{ending}")) {
        let found = scan::shortcuts(&[scan::note(&Task::Debt("ponytail".into()), &path, Some(text))]);
        assert!(found.iter().all(|it| (1..=text.split(['\n', '\r']).count()).contains(&(it.line as usize))));
        let notes = [&path, &format!("b/{path}")].map(|path| scan::note(&Task::Names, path, Some(text)));
        assert!(scan::name_map(&notes, 100).chars().count() <= 100);
    }
}

pub fn mcp_messages(text: &str) {
    if let Some(line) = mcp::answer(&mcp::Server { settings: &Settings::default, scan: None }, text) {
        let answer: Value = line.parse().unwrap();
        assert!(
            !line.contains('\n')
                && answer["jsonrpc"] == "2.0"
                && answer["result"].is_null() != answer["error"].is_null()
        );
    }
}

/// A look-ahead holds somewhere just when its pattern matches somewhere.
pub fn patterns(text: &str) {
    if let (Ok(plain), Ok(ahead)) = (Pattern::new(text), Pattern::new(&format!("(?={text})"))) {
        for name in ["explore", "code-review", "é 1"] {
            assert!(plain.matches(name).zip(ahead.matches(name)).is_none_or(|(one, other)| one == other), "{text}");
        }
    }
}

/// An export keeps the user's text, and a second one changes nothing.
pub fn exports(text: &str) {
    let file = Host::default().drive(|disk| export::rule_files(disk, ".", "agents", None)).unwrap().remove(0);
    if let Ok(merged) = export::merge(&file, Some(text.as_bytes())) {
        assert!(export::holds_rules(text.as_bytes()) || merged.starts_with(text.as_bytes()));
        assert_eq!(export::merge(&file, Some(&merged)).as_ref(), Ok(&merged), "{text:?}");
    }
}

/// Whatever serde reads as an object, we split the same.
pub fn objects(text: &str) {
    let ours = text::json::Object::read(text);
    if let Ok(Value::Object(theirs)) = text.parse() {
        let fields = ours.unwrap().0.into_iter().map(|(key, value)| (key.into_owned(), value.parse().unwrap()));
        assert_eq!(serde_json::Map::from_iter(fields), theirs);
    }
}
