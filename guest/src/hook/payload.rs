//! The fields that harnesses send, under each spelling in use.

use crate::json::Object;

/// A payload that cannot be read has no fields, and says why.
pub struct Payload<'a> {
    pub fields: Object<'a>,
    pub error: Option<String>,
}

impl<'a> Payload<'a> {
    pub fn parse(text: &'a str) -> Self {
        match Object::parse(text) {
            Ok(fields) => Self { fields, error: None },
            Err(why) => Self { fields: Object::default(), error: Some(why) },
        }
    }

    fn first(&self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| self.fields.text(key).filter(|text| !text.is_empty()))
    }

    pub fn is(&self, key: &str, value: &str) -> bool {
        self.fields.text(key).is_some_and(|text| text == value)
    }

    pub fn session(&self) -> Option<String> {
        self.first(&["session_id", "sessionId"])
    }

    pub fn folder(&self) -> Option<String> {
        const LONGEST_PATH: usize = 32 * 1024;
        self.first(&["cwd"]).filter(|path| path.len() < LONGEST_PATH)
    }

    pub fn agent_type(&self) -> Option<String> {
        self.first(&["agent_type", "agentType", "agentName"])
    }

    pub fn in_subagent(&self) -> bool {
        self.first(&["agent_id", "parent_agent_id", "parentAgentId"]).is_some()
    }
}
