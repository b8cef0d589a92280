//! Random lives of sessions in a simulation of each harness, which keeps and drops text as the real one does.

use crate::host::Host;
use fastrand::Rng;
use ponytail_guest::Level;
use serde_json::{Value, json};

const COPY: &str = "Work as a lazy senior engineer";

struct Session {
    harness: &'static str,
    /// Older versions of Qoder have no start event.
    starts: bool,
    id: String,
    level: Level,
    /// The injected texts, each with whether it outlives a resume.
    context: Vec<(bool, String)>,
}

impl Session {
    fn send(&self, host: &mut Host, event: &str, mut payload: Value) -> String {
        payload["session_id"] = self.id.as_str().into();
        let answer: Value = serde_json::from_str(&host.hook(self.harness, event, payload)).unwrap_or_default();
        let nested = answer.get("hookSpecificOutput").unwrap_or(&answer);
        nested["additionalContext"].as_str().or(nested["tool_input"]["prompt"].as_str()).unwrap_or_default().into()
    }

    fn hook(&mut self, host: &mut Host, event: &str, payload: Value) {
        let lasts = match self.harness {
            "copilot" => event == "prompt",
            "gemini" => payload["prompt"].as_str().is_some_and(|prompt| !prompt.starts_with('/')),
            _ => true,
        };
        let text = self.send(host, event, payload);
        assert!(self.level != Level::Off || !text.contains(COPY), "rules arrived while off");
        self.context.push((lasts, text));
    }

    fn start(&mut self, host: &mut Host, source: &str) {
        if self.starts {
            self.hook(host, "session-start", json!({ "source": source }));
        }
    }

    fn prompt(&mut self, host: &mut Host, prompt: &str) {
        self.hook(host, "prompt", json!({ "prompt": prompt }));
        let text: String = self.context.iter().map(|(_, text)| text.as_str()).collect();
        // A harness cannot take text back. Turning off tells the model to disregard it.
        assert_holds(text.rsplit("no longer apply").next().unwrap(), self.level);
    }

    fn resume(&mut self, host: &mut Host) {
        self.context.retain(|(lasts, _)| *lasts);
        self.start(host, "resume");
    }

    fn compact(&mut self, host: &mut Host) {
        self.context.clear();
        if !self.starts || ["copilot", "gemini"].contains(&self.harness) {
            self.hook(host, "compact", json!({ "trigger": "manual" }));
        } else {
            self.start(host, "compact");
        }
    }

    fn spawn(&self, host: &mut Host) {
        let payload = match self.harness {
            "gemini" => {
                json!({ "tool_name": "invoke_agent", "tool_input": { "agent_name": "a", "prompt": "stop ponytail" } })
            }
            _ => json!({ "agent_id": "child", "agent_type": "a" }),
        };
        assert_holds(&self.send(host, "subagent-start", payload), self.level);
        assert_eq!(self.send(host, "prompt", json!({ "agent_id": "child", "prompt": "stop ponytail" })), "");
    }
}

#[track_caller]
fn assert_holds(text: &str, level: Level) {
    let last_row = text.rsplit_once("| **").map_or("off", |(_, row)| row.split('*').next().unwrap());
    assert_eq!((text.matches(COPY).count(), last_row), (usize::from(level != Level::Off), level.name()), "{text}");
}

fn live(harness: &'static str, starts: bool, seed: u64) {
    let (host, mut rng) = (&mut Host::default(), Rng::with_seed(seed));
    let (mut sessions, mut default) = (Vec::new(), Level::Full);
    for step in 0..40 {
        if step == 0 || rng.u8(..12) == 0 {
            let mut session = Session { harness, starts, id: format!("s{step}"), level: default, context: Vec::new() };
            // Copilot's start and prompt hooks race.
            if harness == "copilot" && rng.bool() {
                session.prompt(host, "hello");
            }
            session.start(host, if harness == "copilot" { "new" } else { "startup" });
            session.prompt(host, "hello");
            sessions.push(session);
        }
        let (at, level) = (rng.usize(..sessions.len()), rng.choice(&Level::ALL[..4]).copied().unwrap());
        let session = &mut sessions[at];
        match rng.u8(..9) {
            0 | 1 => {
                session.level = level;
                session.prompt(host, &format!("{}ponytail {level}", rng.choice(['/', '@']).unwrap()));
            }
            2 => {
                default = level;
                session.prompt(host, &format!("/ponytail default {level}"));
            }
            3 => session.resume(host),
            4 => session.compact(host),
            5 => session.spawn(host),
            6 => {
                session.hook(host, "prompt", json!({ "prompt": "/ponytail-review" }));
                session.prompt(host, "thanks");
            }
            _ => session
                .prompt(host, rng.choice(["go on", "/ponytail", "/ponytail ulrta", "/ponytail fix the bug"]).unwrap()),
        }
    }
}

#[test]
fn the_context_holds_one_copy_at_the_right_level_while_on_and_gets_none_while_off() {
    for (harness, starts) in
        [("claude", true), ("codex", true), ("copilot", true), ("gemini", true), ("qoder", true), ("qoder", false)]
    {
        for seed in 0..if harness == "gemini" { 200 } else { 50 } {
            println!("{harness}, seed {seed}");
            live(harness, starts, seed);
        }
    }
}
