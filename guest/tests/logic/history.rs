//! A conversation and its transcript, as each harness keeps them.

use crate::host::Host;
use serde_json::{Value, json};

/// What a hook said, with a prompt or with none at a start.
#[derive(Clone)]
pub struct Turn {
    pub prompt: Option<String>,
    pub text: String,
    /// The ids of its first record and of the one before, and the file and offset where it begins.
    first: String,
    before: Option<String>,
    place: (String, usize),
}

#[derive(Clone)]
pub struct History {
    pub harness: &'static str,
    pub id: String,
    pub path: String,
    pub turns: Vec<Turn>,
    /// The record that the next one follows.
    leaf: Option<String>,
}

impl History {
    pub fn new(host: &mut Host, harness: &'static str, id: &str) -> Self {
        let mut history = Self { harness, id: id.into(), path: String::new(), turns: Vec::new(), leaf: None };
        history.open(host, None, None);
        history
    }

    fn open(&mut self, host: &mut Host, base: Option<&(String, usize)>, parent: Option<&str>) {
        self.path = match self.harness {
            "copilot" => format!("/home/.copilot/session-state/{}/events.jsonl", self.id),
            _ => format!("/sessions/y/m/d/file{}.jsonl", host.transcripts.len()),
        };
        let base = base.map(|(path, end)| json!({ "thread_id": path[16..path.len() - 6], "end_byte_offset": end }));
        let opening = match self.harness {
            "codex" => json!({ "type": "session_meta", "payload": { "history_base": base, "forked_from_id": parent } }),
            "copilot" => json!({ "type": "session.start" }),
            _ => json!({ "sessionId": self.id }),
        };
        self.write(host, opening);
    }

    fn end(&self, host: &Host) -> (String, usize) {
        (self.path.clone(), host.transcripts[&self.path].len())
    }

    /// Returns the record's id.
    fn write(&mut self, host: &mut Host, mut record: Value) -> String {
        let file = host.transcripts.entry(self.path.clone()).or_default();
        let id = format!("{}@{}", self.id, file.len());
        match self.harness {
            "claude" if record["type"].is_string() => {
                (record["uuid"], record["parentUuid"]) = (id.as_str().into(), self.leaf.replace(id.clone()).into());
            }
            "gemini" if record["type"].is_string() => record["id"] = id.as_str().into(),
            _ => {}
        }
        *file += &format!("{record}\n");
        id
    }

    pub fn add(&mut self, host: &mut Host, prompt: Option<&str>, text: &str, replied: bool) {
        let (place, event) = (self.end(host), if prompt.is_some() { "UserPromptSubmit" } else { "SessionStart" });
        let item = |role| json!({ "type": "response_item", "payload": { "type": "message", "role": role, "content": [{ "text": text }] } });
        let (said, reply) = match self.harness {
            "claude" => {
                let attachment = json!({ "type": "hook_additional_context", "content": [text], "hookEvent": event });
                (json!({ "type": "attachment", "attachment": attachment }), json!({ "type": "assistant" }))
            }
            "codex" => (item("developer"), item("assistant")),
            "copilot" => {
                let sent = format!("{}\n<system_reminder>\n{text}\n</system_reminder>", prompt.unwrap_or_default());
                (
                    json!({ "type": "user.message", "data": { "content": prompt, "transformedContent": sent } }),
                    json!({ "type": "assistant.message" }),
                )
            }
            _ => {
                let parts = json!([{ "text": prompt }, { "text": format!("<hook_context>{text}</hook_context>") }]);
                (json!({ "type": "user", "content": parts }), json!({ "type": "gemini" }))
            }
        };
        let before = self.leaf.clone();
        let first = self.write(host, said);
        if replied {
            self.write(host, reply);
        }
        self.turns.push(Turn { prompt: prompt.map(Into::into), text: text.into(), first, before, place });
    }

    /// Takes back turn `at` and all after it.
    pub fn rewind(&mut self, host: &mut Host, at: usize) {
        let gone = self.turns.drain(at..).next().unwrap();
        match self.harness {
            "claude" => self.leaf = gone.before,
            "codex" => self.open(host, Some(&gone.place), None),
            "copilot" => host.transcripts.get_mut(&self.path).unwrap().truncate(gone.place.1),
            _ => {
                self.write(host, json!({ "$rewindTo": gone.first }));
                self.reload(host);
            }
        }
    }

    /// After a resume or a rewind, Gemini has lost its slash commands and Copilot its start text.
    pub fn reload(&mut self, host: &mut Host) {
        match self.harness {
            "gemini" => self.remove(host, |turn| turn.prompt.as_ref().is_none_or(|prompt| prompt.starts_with('/'))),
            "copilot" => self.turns.retain(|turn| turn.prompt.is_some()),
            _ => {}
        }
    }

    fn remove(&mut self, host: &mut Host, is_gone: impl Fn(&Turn) -> bool) {
        let ids: Vec<_> = self.turns.extract_if(.., |turn| is_gone(turn)).map(|turn| turn.first).collect();
        self.write(host, json!({ "$patch": { "removeIds": ids } }));
    }

    pub fn compact(&mut self, host: &mut Host) {
        self.leaf = None;
        let record = match self.harness {
            "claude" => json!({ "type": "system", "subtype": "compact_boundary" }),
            "codex" => json!({ "type": "compacted" }),
            "copilot" => json!({ "type": "session.compaction_complete", "data": { "success": true } }),
            _ => return self.remove(host, |_| true),
        };
        self.turns.clear();
        self.write(host, record);
    }

    pub fn fork(&self, host: &mut Host, id: &str) -> Self {
        let (mut fork, end) = (Self { id: id.into(), ..self.clone() }, self.end(host));
        fork.open(host, Some(&end), Some(&self.id));
        let copy = host.transcripts[&self.path].clone();
        match self.harness {
            "claude" => {
                let lines = copy.lines().map(|line| {
                    let mut record: Value = line.parse().unwrap();
                    record["forkedFrom"] = json!({ "sessionId": self.id });
                    format!("{record}\n")
                });
                host.transcripts.insert(fork.path.clone(), lines.collect());
            }
            "copilot" => {
                host.transcripts.insert(fork.path.clone(), copy);
                let message = format!("Forked from \"a\" ({}) as \"b\" ({id})", self.id);
                fork.write(host, json!({ "type": "session.info", "data": { "infoType": "fork", "message": message } }));
            }
            _ => {}
        }
        fork
    }
}
