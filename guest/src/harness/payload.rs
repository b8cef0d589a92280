//! What a hook is given: the fields that harnesses send, under each spelling in use, and its environment.

use crate::text::json::Object;
use crate::text::path;
use crate::wit::observe::Run;

/// Commands are at the start of what was typed, and wrappers end just before that.
const READ_AT_EACH_END: usize = 32 * 1024;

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

    /// Without the middle of a long text.
    pub fn text(&self, key: &str) -> Option<String> {
        self.fields.ends(key, READ_AT_EACH_END)
    }

    pub fn first(&self, keys: &[&str]) -> Option<String> {
        keys.iter().find_map(|key| self.text(key).filter(|text| !text.is_empty()))
    }

    pub fn has(&self, key: &str) -> bool {
        self.fields.get(key).is_some()
    }

    pub fn prompt(&self) -> Option<String> {
        Some(self.text("prompt").unwrap_or_default())
    }

    pub fn session(&self) -> Option<String> {
        self.first(&["conversation_id", "session_id", "sessionId"])
    }

    pub fn folder(&self) -> Option<String> {
        let root = || self.fields.texts("workspace_roots").into_iter().next();
        // Cursor on Windows writes `/c:/…`.
        let root =
            || root().map(|root| root.strip_prefix('/').filter(|it| path::is_windows(it)).unwrap_or(&root).into());
        self.first(&["cwd"]).or_else(root).filter(|path| path.len() < READ_AT_EACH_END)
    }

    pub fn transcript(&self) -> Option<String> {
        self.first(&["transcript_path", "transcriptPath"]).filter(|path| path.len() < READ_AT_EACH_END)
    }

    /// Whether the transcript's path has this text in it, in lower case and with `/`.
    pub fn transcript_has(&self, part: &str) -> bool {
        self.transcript().is_some_and(|path| path.to_ascii_lowercase().replace('\\', "/").contains(part))
    }

    pub fn agent_type(&self) -> Option<String> {
        self.first(&["agent_type", "agentType", "agentName", "agent_name"])
    }

    pub fn agent(&self) -> Option<String> {
        self.first(&["agent_id", "parent_agent_id", "parentAgentId"])
    }
}

impl Run {
    /// Those that some record reads, beside the ones that it names in a field.
    pub const VARIABLES: [&str; 5] = [
        "CLAUDE_CODE_SESSION_ATTENDED",
        "COPILOT_HOME",
        "QODER_PLUGIN_ROOT",
        "QWEN_CODE_SESSION_ID",
        "ZCODE_PLUGIN_ROOT",
    ];

    pub fn variable(&self, name: &str) -> Option<&str> {
        self.variables.iter().find(|(key, value)| key == name && !value.is_empty()).map(|(_, value)| value.as_str())
    }

    /// The folder that a variable names, or else the one below the home.
    pub fn folder(&self, (variable, below): (&str, &str)) -> Option<String> {
        let in_home = || Some(path::join(self.home.as_ref().filter(|_| !below.is_empty())?, below));
        self.variable(variable).map(Into::into).or_else(in_home)
    }
}
