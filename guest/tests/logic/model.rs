//! Random lives of sessions in a simulation of each harness, which keeps and drops text as the real one does.

use crate::history::History;
use crate::host::Host;
use fastrand::Rng;
use ponytail_guest::Level;
use serde_json::{Value, json};

const COPY: &str = "Work as a lazy senior engineer";

#[derive(Clone)]
struct Session {
    history: History,
    /// Whether the hook can read the transcript. If not, the conversation runs straight.
    observed: bool,
    /// Older versions of Qoder have no start event, and our manifest asks Copilot for none.
    starts: bool,
    level: Level,
    last_on: Option<Level>,
}

impl Session {
    fn send(&self, host: &mut Host, event: &str, mut payload: Value) -> String {
        let History { harness, id, path, .. } = &self.history;
        println!("  {} {event} {payload}", id.trim_start_matches('0'));
        payload["session_id"] = id.as_str().into();
        payload["transcript_path"] = path.as_str().into();
        let hidden = if self.observed { Default::default() } else { std::mem::take(&mut host.transcripts) };
        let answer: Value = serde_json::from_str(&host.hook(harness, event, &payload)).unwrap_or_default();
        host.transcripts.extend(hidden);
        let nested = answer.get("hookSpecificOutput").unwrap_or(&answer);
        let text = nested["additionalContext"].as_str().or(nested["tool_input"]["prompt"].as_str()).unwrap_or_default();
        println!("      {:.110}", text.replace('\n', " "));
        assert!(self.level != Level::Off || !text.contains(COPY), "rules arrived while off");
        text.into()
    }

    fn start(&mut self, host: &mut Host, source: &str) {
        if self.starts {
            let text = self.send(host, "session-start", json!({ "source": source }));
            self.history.add(host, None, &text, false);
        }
    }

    fn say(&mut self, host: &mut Host, prompt: &str) {
        let text = self.send(host, "prompt", json!({ "prompt": prompt }));
        self.history.add(host, Some(prompt), &text, true);
    }

    fn prompt(&mut self, host: &mut Host, prompt: &str) {
        self.say(host, prompt);
        let text: String = self.history.turns.iter().map(|turn| turn.text.as_str()).collect();
        // A harness cannot take text back. Turning off tells the model to disregard it.
        assert_holds(text.rsplit("no longer apply").next().unwrap(), self.level);
    }

    fn choose(&mut self, level: Level) -> String {
        self.last_on = Some(self.level).filter(|old| *old != Level::Off).or(self.last_on);
        self.level = level;
        format!("ponytail {level}")
    }

    /// The prompt is interrupted before any reply, or blocked by another plugin. Codex keeps our text all the same.
    fn lose(&mut self, host: &mut Host, prompt: &str, blocked: bool) {
        let text = self.send(host, "prompt", json!({ "prompt": prompt }));
        let (harness, at) = (self.history.harness, self.history.turns.len());
        println!("  lost; blocked: {blocked}");
        if harness == "codex" || !blocked {
            self.history.add(host, Some(prompt), &text, false);
        }
        if harness != "codex" && !blocked {
            self.history.rewind(host, at);
        }
    }

    /// An edit is this, and then a prompt.
    fn rewind(&mut self, host: &mut Host, rng: &mut Rng) {
        let prompts = self.history.turns.iter().enumerate().filter(|(_, turn)| turn.prompt.is_some());
        let Some(at) = rng.choice(prompts.map(|(at, _)| at).collect::<Vec<_>>()) else { return };
        println!("  rewind to {at}");
        self.history.rewind(host, at);
        match self.history.harness {
            // It writes a rewind down only with the next prompt.
            "claude" => self.say(host, "go on"),
            "codex" => self.start(host, "resume"),
            _ => {}
        }
    }

    fn compact(&mut self, host: &mut Host) {
        let restarts = self.starts && !["copilot", "gemini"].contains(&self.history.harness);
        let (event, payload) = if restarts {
            ("session-start", json!({ "source": "compact" }))
        } else {
            ("compact", json!({ "trigger": "manual" }))
        };
        if self.history.harness == "codex" {
            self.history.compact(host);
        }
        let text = self.send(host, event, payload);
        if self.history.harness != "codex" {
            self.history.compact(host);
        }
        self.history.add(host, None, &text, false);
    }

    fn spawn(&self, host: &mut Host) {
        let payload = match self.history.harness {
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
    assert_eq!((text.matches(COPY).count(), last_row), (usize::from(level != Level::Off), level.name()));
}

fn live(harness: &'static str, starts: bool, observed: bool, seed: u64) {
    let (host, mut rng) = (&mut Host::default(), Rng::with_seed(seed));
    let (mut sessions, mut default) = (Vec::<Session>::new(), Level::Full);
    for step in 0..40 {
        let id = format!("{step:036}");
        if step == 0 || rng.u8(..12) == 0 {
            let history = History::new(host, harness, &id);
            let mut session = Session { history, observed, starts, level: default, last_on: None };
            // Copilot's start and prompt hooks race.
            if harness == "copilot" && rng.bool() {
                session.prompt(host, "hello");
            }
            session.start(host, if harness == "copilot" { "new" } else { "startup" });
            session.prompt(host, "hello");
            sessions.push(session);
            continue;
        }
        let (at, level) = (rng.usize(..sessions.len()), rng.choice(&Level::ALL[..4]).copied().unwrap());
        let (session, sign) = (&mut sessions[at], rng.choice(['/', '@']).unwrap());
        match rng.u8(..if observed { 15 } else { 10 }) {
            0 | 1 => {
                let command = session.choose(level);
                session.prompt(host, &format!("{sign}{command}"));
            }
            2 => {
                default = level;
                session.prompt(host, &format!("/ponytail default {level}"));
            }
            3 => {
                session.history.reload(host);
                session.start(host, "resume");
            }
            4 if harness == "codex" && observed && rng.bool() => {
                session.history.compact(host);
                ["resume", "compact"].into_iter().for_each(|source| session.start(host, source));
            }
            4 => session.compact(host),
            5 => session.spawn(host),
            6 => {
                session.say(host, "/ponytail-review");
                session.prompt(host, "thanks");
            }
            7 => {
                let on = [session.level, session.last_on.unwrap_or(default), Level::Full]
                    .into_iter()
                    .find(|it| *it != Level::Off);
                session.choose(on.unwrap());
                session.prompt(host, rng.choice(["/ponytail on", "/ponytail fix the bug"]).unwrap());
            }
            8 | 9 => {
                session.prompt(host, rng.choice(["go on", "/ponytail", "/ponytail ulrta", "@ponytail look"]).unwrap())
            }
            10 | 11 => session.rewind(host, &mut rng),
            12 | 13 => {
                let command = session.choose(level);
                session.lose(host, &format!("{sign}{command} now"), rng.bool());
            }
            _ if harness == "gemini" => {}
            _ => {
                let mut fork = Session { history: session.history.fork(host, &id), ..session.clone() };
                fork.start(host, "fork");
                fork.prompt(host, "go on");
                sessions.push(fork);
            }
        }
    }
    sessions.iter_mut().for_each(|session| session.prompt(host, "and last"));
}

fn lives(harness: &'static str, starts: bool, observed: bool) {
    for seed in 0..if observed { 80 } else { 20 } {
        println!("{harness}, seed {seed}");
        live(harness, starts, observed, seed);
    }
}

#[test]
fn from_memory_alone_a_straight_conversation_holds_one_copy_at_the_right_level() {
    ["claude", "codex", "copilot", "gemini", "qoder"].into_iter().for_each(|harness| lives(harness, true, false));
    lives("qoder", false, false);
}

macro_rules! with_a_transcript_so_does_any_conversation {
    ($($harness:ident),*) => {$(
        #[test]
        fn $harness() {
            lives(stringify!($harness), stringify!($harness) != "copilot", true);
        }
    )*};
}

with_a_transcript_so_does_any_conversation!(claude, codex, copilot, gemini);
