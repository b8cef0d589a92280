//! The prompts and tools that the MCP server offers.

use crate::Level;
use crate::files::Result;
use crate::rules::{Rules, skills};
use crate::settings::Settings;
use crate::text::excerpt;
use serde_json::{Value, json};

const ABOUT_RULES: &str = "The rules of a lazy senior engineer, who writes the least code that fully does the job.";
const ABOUT_MODE: &str = "lite, full or ultra. Without it, the default level.";
const SCANS: [(&str, &str); 2] = [
    ("debt", "Lists the shortcuts that are marked in a repository's comments, each with its limit and its upgrade."),
    ("map", "Lists a repository's reusable names by file, the most used first."),
];

/// Runs the named scan on a folder.
pub type Scan<'a> = &'a dyn Fn(&str, &str) -> Result<String>;

pub struct Server<'a> {
    pub settings: &'a dyn Fn() -> Settings,
    pub scan: Option<Scan<'a>>,
}

pub fn prompts() -> Value {
    let rules = json!({ "name": "ponytail", "description": ABOUT_RULES, "arguments": [{ "name": "mode", "description": ABOUT_MODE, "required": false }] });
    let others =
        skills::companions().into_iter().map(|skill| json!({ "name": skill.name, "description": skill.description }));
    [rules].into_iter().chain(others).collect()
}

impl Server<'_> {
    /// Empty when the default is off: nobody has asked for these.
    pub fn instructions(&self) -> String {
        let settings = (self.settings)();
        Rules::new(&settings, settings.default.value, false).text()
    }

    /// Whoever asks for the rules gets them, even when the default is off.
    fn rules(&self, arguments: &Value) -> Result<(Level, String)> {
        let settings = (self.settings)();
        let level = match &arguments["mode"] {
            mode if mode.is_null() || mode == "" => {
                Some(settings.default.value).filter(|level| *level != Level::Off).or(Some(Level::Full))
            }
            mode => {
                mode.as_str().and_then(|mode| Level::parse(mode).ok()).filter(|level| Level::GRADED.contains(level))
            }
        };
        let level = level.ok_or("mode must be lite, full or ultra")?;
        Ok((level, Rules::new(&settings, level, false).text()))
    }

    pub fn prompt(&self, name: &str, arguments: &Value) -> Result<Value> {
        let text = match skills::companions().into_iter().find(|skill| skill.name == name) {
            Some(skill) => skill.body,
            None if name == "ponytail" => self.rules(arguments)?.1,
            None => return Err(format!("there is no prompt \"{}\"", excerpt(name))),
        };
        Ok(json!({ "messages": [{ "role": "user", "content": { "type": "text", "text": text } }] }))
    }

    pub fn tools(&self) -> Value {
        let tool = |name: &str, about: &str, key: &str, form: Value| {
            let input = json!({ "type": "object", "properties": { key: form } });
            json!({ "name": format!("ponytail_{name}"), "description": about, "inputSchema": input, "annotations": { "readOnlyHint": true, "openWorldHint": false } })
        };
        let mode = json!({ "type": "string", "enum": Level::GRADED, "description": ABOUT_MODE });
        let folder = || json!({ "type": "string", "description": "The folder to scan. Without it, the server's own." });
        let scans =
            SCANS.iter().filter(|_| self.scan.is_some()).map(|(name, about)| tool(name, about, "dir", folder()));
        [tool("instructions", ABOUT_RULES, "mode", mode)].into_iter().chain(scans).collect()
    }

    /// A tool that fails says so in its result, where the model can read it.
    pub fn call(&self, name: &str, arguments: &Value) -> Result<Value> {
        let said = |text: &str| json!([{ "type": "text", "text": text }]);
        let result = match (name.strip_prefix("ponytail_").unwrap_or_default(), self.scan) {
            ("instructions", _) => {
                self.rules(arguments).map(|(mode, text)| json!({ "content": said(&text), "structuredContent": { "mode": mode, "instructions": text } }))
            }
            (name @ ("debt" | "map"), Some(scan)) => {
                let folder = if arguments["dir"].is_null() { Some(".") } else { arguments["dir"].as_str() };
                folder.ok_or("dir must be a string".into()).and_then(|folder| scan(name, folder)).map(|text| json!({ "content": said(&text) }))
            }
            _ => return Err(format!("there is no tool \"{}\"", excerpt(name))),
        };
        Ok(result.unwrap_or_else(|why| json!({ "content": said(&why), "isError": true })))
    }
}
