//! The parts that harnesses' manifests have in common.

use super::{Event, Hooks};
use serde_json::{Map, Value, json};

pub const VERSION: &str = env!("CARGO_PKG_VERSION");
pub const MARKETPLACE: &str = "ponytail-wasm";
pub const ABOUT: &str = "Lazy senior engineer rules for coding agents";
pub const COMMAND_ABOUT: &str = "Show or switch the ponytail level (lite, full, ultra, off)";
pub const COMMAND_BODY: &str = "A hook has already acted on this command. If the arguments go on to a task, do that task. \
    Otherwise repeat the hook's answer in one line.";
const AUTHORS: &str = "The ponytail-wasm authors";
pub const SECONDS: u32 = 10;

/// How a manifest can reach the runner.
pub struct Launch {
    /// The plugin's folder. None for a plugin that a team shares, which has a shell script in the runner's place.
    pub folder: Option<String>,
    pub windows: bool,
}

impl Launch {
    pub fn binary(&self) -> &'static str {
        if self.windows && self.folder.is_some() { "bin/ponytail.exe" } else { "bin/ponytail" }
    }

    pub fn path(&self) -> String {
        crate::text::path::join(self.folder.as_deref().unwrap_or("."), self.binary())
    }

    /// With the runner's whole path, for a POSIX shell or on Windows PowerShell.
    pub fn in_shell(&self, words: &[&str]) -> String {
        if !self.windows {
            return self.in_bash(words);
        }
        // PowerShell also ends a string at a typographic quote.
        let doubled = |c| if "'‘’‚‛".contains(c) { vec![c, c] } else { vec![c] };
        format!("& '{}' {}", self.path().chars().flat_map(doubled).collect::<String>(), words.join(" "))
    }

    /// With the runner's whole path, for a POSIX shell, which on Windows is Git Bash.
    pub fn in_bash(&self, words: &[&str]) -> String {
        let path = if self.windows { self.path().replace('\\', "/") } else { self.path() };
        // Closing the quote after `$` hides it from harnesses that paste their own variables in.
        format!("'{}' {}", path.replace('\'', r"'\''").replace('$', "$''"), words.join(" "))
    }

    /// With the runner's whole path, for a POSIX shell or on Windows `cmd`.
    pub fn in_system_shell(&self, words: &[&str]) -> String {
        if self.windows { format!("\"{}\" {}", self.path(), words.join(" ")) } else { self.in_shell(words) }
    }

    /// With no shell, from the folder that a variable of the harness names.
    pub fn direct(&self, root: &str, words: &[&str]) -> Value {
        json!({ "type": "command", "command": format!("${{{root}}}/{}", self.binary()), "args": words, "timeout": SECONDS })
    }
}

pub fn shell_handler(command: String) -> Value {
    json!({ "type": "command", "command": command, "timeout": SECONDS })
}

impl Hooks {
    pub fn handler_for(&self, launch: &Launch, name: &str, event: Event) -> Value {
        let flag = (event == Event::Prompt && self.stop.is_some()).then_some("--may-stop");
        (self.handler)(launch, &["hook", name, event.name()].into_iter().chain(flag).collect::<Vec<_>>())
    }

    /// In Claude Code's form, with handlers in groups.
    pub fn manifest(&self, launch: &Launch, name: &str) -> String {
        let group = |&(theirs, event, matcher): &(&str, Event, &str)| {
            let hooks = [self.handler_for(launch, name, event)];
            let group = if matcher.is_empty() {
                json!({ "hooks": hooks })
            } else {
                json!({ "matcher": matcher, "hooks": hooks })
            };
            (theirs.into(), json!([group]))
        };
        text(json!({ "hooks": self.events.iter().map(group).collect::<Map<_, _>>() }))
    }
}

pub fn text(value: Value) -> String {
    format!("{value:#}\n")
}

/// `hooks` is empty where the harness finds `hooks/hooks.json` by itself.
pub fn plugin(hooks: &str) -> String {
    let mut plugin = json!({
        "name": "ponytail", "version": VERSION, "description": ABOUT, "author": { "name": AUTHORS }, "license": "MIT",
    });
    if !hooks.is_empty() {
        plugin["hooks"] = format!("./{hooks}").into();
    }
    text(plugin)
}

pub fn marketplace() -> String {
    let plugin = json!({ "name": "ponytail", "source": "./", "description": ABOUT });
    text(json!({ "name": MARKETPLACE, "description": ABOUT, "owner": { "name": AUTHORS }, "plugins": [plugin] }))
}

pub fn extension() -> String {
    text(json!({ "name": MARKETPLACE, "version": VERSION, "description": ABOUT }))
}

/// Stands in for the skill of the rules, which would be a second copy, so that `/ponytail` is a known command.
pub fn command_skill() -> (&'static str, String) {
    let hint = "argument-hint: lite | full | ultra | off | on | help | default LEVEL";
    let front = format!("name: ponytail\ndescription: {COMMAND_ABOUT}\n{hint}\ndisable-model-invocation: true");
    ("skills/ponytail/SKILL.md", format!("---\n{front}\n---\n\n{COMMAND_BODY}\n"))
}
