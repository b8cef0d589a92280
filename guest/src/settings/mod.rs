//! The settings in force: variables over a plugin's options, over the project's config, over the user's.

mod default;
pub mod gate;
mod keys;
mod level;
mod project;

pub use default::{describe_default, save_default, with_default};
pub use keys::{KEYS, schema};

use crate::Level;
use crate::files::Disk;
use crate::text::pattern::Pattern;
use crate::text::{excerpt, jsonc, printable};
use crate::wit::files::{File, Root};
use crate::wit::gate::Config as GateConfig;
use crate::wit::setup::Problem;
use serde_json::Value;

pub const BUILT_IN: &str = "built-in";
pub const MARKER: &str = "ponytail";
pub const CONFIG: &str = "config.json";
pub const LOCAL_CONFIG: &str = "config.local.json";
pub const MAP: &str = "map.md";
const RULES: &str = "rules.md";

pub struct Sourced<T> {
    pub value: T,
    pub source: String,
}

impl<T> Sourced<T> {
    fn new(value: T, source: &str) -> Self {
        Self { value, source: source.into() }
    }
}

pub struct Settings {
    pub default: Sourced<Level>,
    pub matcher: Sourced<Option<Pattern>>,
    pub subagents: Sourced<Vec<(Pattern, Level)>>,
    pub marker: Sourced<Option<String>>,
    pub gate: Sourced<Option<GateConfig>>,
    pub hide_status: Sourced<bool>,
    pub quiet_startup: Sourced<bool>,
    pub inherit: Sourced<bool>,
    pub export: Sourced<Vec<String>>,
    /// Replaces the built-in rules.
    pub user_rules: Option<Sourced<String>>,
    /// These follow the rules, the outermost first.
    pub project_rules: Vec<Sourced<String>>,
    pub map: Option<Sourced<String>>,
    pub problems: Vec<Problem>,
    /// What the user should know, though nothing is wrong.
    pub notes: Vec<Problem>,
    /// Keys that resemble none of ours. Another version may use them, so only `doctor` and `check` speak of them.
    pub unknown_keys: Vec<Problem>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            default: Sourced::new(Level::Full, BUILT_IN),
            matcher: Sourced::new(None, BUILT_IN),
            subagents: Sourced::new(Vec::new(), BUILT_IN),
            marker: Sourced::new(Some(MARKER.into()), BUILT_IN),
            gate: Sourced::new(None, BUILT_IN),
            hide_status: Sourced::new(false, BUILT_IN),
            quiet_startup: Sourced::new(false, BUILT_IN),
            inherit: Sourced::new(false, BUILT_IN),
            export: Sourced::new(Vec::new(), BUILT_IN),
            user_rules: None,
            project_rules: Vec::new(),
            map: None,
            problems: Vec::new(),
            notes: Vec::new(),
            unknown_keys: Vec::new(),
        }
    }
}

impl Problem {
    pub fn new(message: impl AsRef<str>, fix: impl AsRef<str>) -> Self {
        Self { message: printable(message.as_ref()), fix: printable(fix.as_ref()) }
    }
}

impl Settings {
    pub fn load(disk: &Disk, options: Option<&str>) -> Self {
        let mut settings = Self::default();
        let [config, rules] = [CONFIG, RULES].map(|name| disk.files(Root::Config, name).first().copied());
        config.inspect(|file| settings.add_file(file));
        settings.user_rules = rules.and_then(|file| settings.read(file));
        settings.add_project(disk, true);
        if let Some(options) = options {
            settings.add_config(options, "the plugin's options");
        }
        for key in &KEYS {
            if let Some((variable, value)) = key.variable.and_then(|name| Some((name, disk.variable(name)?))) {
                settings.add_key(key.name, &value.into(), variable);
            }
        }
        settings
    }

    /// What everybody who shares the repository has in common.
    pub fn of_project(disk: &Disk) -> Self {
        let mut settings = Self::default();
        settings.add_project(disk, false);
        settings
    }

    /// A subagent of unknown type is in doubt, and every doubt means its parent's level.
    pub fn subagent_level(&self, parent: Level, agent_type: &str) -> Level {
        if parent == Level::Off || agent_type.is_empty() {
            return parent;
        }
        match self.subagents.value.iter().find(|(pattern, _)| pattern.matches(agent_type) == Some(true)) {
            Some((_, level)) => *level,
            None if self.matcher.value.as_ref().and_then(|it| it.matches(agent_type)) == Some(false) => Level::Off,
            None => parent,
        }
    }

    fn read(&mut self, file: &File) -> Option<Sourced<String>> {
        let text = file.text().map_err(|error| self.problems.push(Problem::new(error, "Mend or remove the file.")));
        Some(Sourced::new(text.ok()??, &printable(&file.path)))
    }

    fn add_file(&mut self, file: &File) {
        if let Some(config) = self.read(file) {
            self.add_config(&config.value, &config.source);
        }
    }

    fn add_config(&mut self, text: &str, source: &str) {
        match jsonc::parse(text) {
            Ok(keys) => keys
                .iter()
                .filter(|(key, value)| !value.is_null() && *key != "$schema")
                .for_each(|(key, value)| self.add_key(key, value, source)),
            Err(error) => self.problems.push(Problem::new(format!("{source}: {error}"), "Mend or remove the file.")),
        }
    }

    fn add_key(&mut self, name: &str, value: &Value, source: &str) {
        const MOST_REPORTED: usize = 50;
        let letters = name.replace(['_', '-', ' '], "");
        let unknown = || format!("{source}: unknown config key \"{}\"", excerpt(name));
        let (list, problem) = match KEYS.iter().find(|key| key.name.eq_ignore_ascii_case(&letters)) {
            Some(key) if key.name == name => {
                let Err(why) = (key.set)(self, value, source) else { return };
                (&mut self.problems, Problem::new(format!("{source}: {name}: {why}"), "Correct or remove the setting."))
            }
            Some(key) => (
                &mut self.problems,
                Problem::new(format!("{}; did you mean {}?", unknown(), key.name), "Correct the spelling."),
            ),
            None => {
                let names = KEYS.each_ref().map(|key| key.name).join(", ");
                (&mut self.unknown_keys, Problem::new(unknown(), format!("Remove it, or use one of {names}.")))
            }
        };
        if list.len() < MOST_REPORTED {
            list.push(problem);
        }
    }
}

pub fn check_options(options: &str) -> Option<String> {
    let mut settings = Settings::default();
    settings.add_config(options, "ponytail");
    let first = settings.problems.into_iter().chain(settings.unknown_keys).next()?;
    Some(format!("{}. {}", first.message, first.fix))
}
