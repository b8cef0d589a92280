//! The settings in force: variables over a plugin's options, over the project's config, over the user's.

use crate::disk::Disk;
use crate::json::excerpt;
use crate::wit::files::Root;
use crate::wit::gate::Config as GateConfig;
use crate::wit::setup::Problem;
use crate::{Level, config, gate};
use regex_lite::{Regex, RegexBuilder};
use serde_json::Value;

pub const BUILT_IN: &str = "built-in";
pub const MARKER: &str = "ponytail";
const RULES_FILE: &str = "rules.md";
const KEYS: [&str; 6] = ["defaultMode", "subagentMatcher", "marker", "gate", "hideStatus", "quietStartup"];
const VARIABLES: [(&str, &str); 4] = [
    ("defaultMode", "PONYTAIL_DEFAULT_MODE"),
    ("subagentMatcher", "PONYTAIL_SUBAGENT_MATCHER"),
    ("hideStatus", "PONYTAIL_HIDE_STATUS"),
    ("quietStartup", "PONYTAIL_QUIET_STARTUP"),
];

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
    pub matcher: Sourced<Option<Regex>>,
    pub marker: Sourced<Option<String>>,
    pub gate: Sourced<Option<GateConfig>>,
    pub hide_status: Sourced<bool>,
    pub quiet_startup: Sourced<bool>,
    /// Replaces the built-in rules.
    pub user_rules: Option<Sourced<String>>,
    /// Follows the rules.
    pub project_rules: Option<Sourced<String>>,
    pub problems: Vec<Problem>,
    /// Keys that resemble none of ours. Another version may use them, so only `doctor` speaks of them.
    pub unknown_keys: Vec<Problem>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            default: Sourced::new(Level::Full, BUILT_IN),
            matcher: Sourced::new(None, BUILT_IN),
            marker: Sourced::new(Some(MARKER.into()), BUILT_IN),
            gate: Sourced::new(None, BUILT_IN),
            hide_status: Sourced::new(false, BUILT_IN),
            quiet_startup: Sourced::new(false, BUILT_IN),
            user_rules: None,
            project_rules: None,
            problems: Vec::new(),
            unknown_keys: Vec::new(),
        }
    }
}

impl Settings {
    pub fn load(disk: &Disk, options: Option<&str>) -> Self {
        let mut settings = Self::default();
        settings.user_rules = settings.add_root(disk, Root::Config);
        settings.project_rules = settings.add_root(disk, Root::Project);
        if let Some(options) = options {
            settings.add_config(options, "the plugin's options");
        }
        for (key, variable) in VARIABLES {
            if let Some(value) = disk.variable(variable) {
                settings.add_key(key, &value.into(), variable);
            }
        }
        settings
    }

    /// What everybody who shares the repository has in common.
    pub fn of_project(disk: &Disk) -> Self {
        let mut settings = Self::default();
        settings.project_rules = settings.add_root(disk, Root::Project);
        settings
    }

    /// A subagent of unknown type is in doubt, and every doubt means inject.
    pub fn reaches(&self, agent_type: &str) -> bool {
        const LONGEST_TYPE: usize = 256;
        agent_type.is_empty()
            || agent_type.len() > LONGEST_TYPE
            || self.matcher.value.as_ref().is_none_or(|matcher| matcher.is_match(agent_type))
    }

    /// Applies the root's config and returns its rules.
    fn add_root(&mut self, disk: &Disk, root: Root) -> Option<Sourced<String>> {
        if let Some(config) = self.read(disk, root, config::FILE) {
            self.add_config(&config.value, &config.source);
        }
        self.read(disk, root, RULES_FILE)
    }

    fn read(&mut self, disk: &Disk, root: Root, name: &str) -> Option<Sourced<String>> {
        let text = disk.text(root, name).map_err(|error| self.ignore(error, "Mend or remove the file."));
        Some(Sourced::new(text.ok()??, disk.path(root, name)))
    }

    fn add_config(&mut self, text: &str, source: &str) {
        match config::parse(text) {
            Ok(keys) => keys
                .iter()
                .filter(|(_, value)| !value.is_null())
                .for_each(|(key, value)| self.add_key(key, value, source)),
            Err(error) => self.ignore(format!("{source}: {error}"), "Mend or remove the file."),
        }
    }

    fn add_key(&mut self, key: &str, value: &Value, source: &str) {
        let text = value.as_str().map_or_else(|| value.to_string(), |text| text.trim().into());
        let result = match key {
            "defaultMode" => Level::parse_default(&text).map(|level| self.default = Sourced::new(level, source)),
            "subagentMatcher" => {
                // A bad pattern also cancels the one that it overrides, since doubt means inject.
                self.matcher = Sourced::new(None, source);
                matcher(value).map(|matcher| self.matcher.value = matcher)
            }
            "marker" => marker(&text).map(|marker| self.marker = Sourced::new(marker, source)),
            "gate" => gate::from_setting(value).map(|gate| self.gate = Sourced::new(gate, source)),
            "hideStatus" => switch(&text).map(|on| self.hide_status = Sourced::new(on, source)),
            "quietStartup" => switch(&text).map(|on| self.quiet_startup = Sourced::new(on, source)),
            "$schema" => Ok(()),
            _ => return self.add_unknown(key, source),
        };
        if let Err(why) = result {
            self.ignore(format!("{source}: {key}: {why}"), "Correct or remove the setting.");
        }
    }

    fn add_unknown(&mut self, key: &str, source: &str) {
        let message = format!("{source}: unknown config key \"{}\"", excerpt(key));
        let letters = key.replace(['_', '-', ' '], "");
        match KEYS.iter().find(|known| known.eq_ignore_ascii_case(&letters)) {
            Some(known) => self.ignore(format!("{message}; did you mean {known}?"), "Correct the spelling."),
            None => self
                .unknown_keys
                .push(Problem { message, fix: format!("Remove it, or use one of {}.", KEYS.join(", ")) }),
        }
    }

    fn ignore(&mut self, message: String, fix: &str) {
        self.problems.push(Problem { message, fix: fix.into() });
    }
}

pub fn check_options(options: &str) -> Option<String> {
    let mut settings = Settings::default();
    settings.add_config(options, "ponytail");
    let first = settings.problems.into_iter().chain(settings.unknown_keys).next()?;
    Some(format!("{}. {}", first.message, first.fix))
}

fn matcher(value: &Value) -> Result<Option<Regex>, String> {
    match value.as_str().map(str::trim) {
        None => Err("it must be a regular expression in a string".into()),
        Some("") => Ok(None),
        Some(pattern) => RegexBuilder::new(pattern)
            .case_insensitive(true)
            .size_limit(1 << 20)
            .build()
            .map(Some)
            .map_err(|error| error.to_string()),
    }
}

fn marker(text: &str) -> Result<Option<String>, String> {
    let word = text.trim_end_matches(':');
    let is_word =
        (1..=40).contains(&word.chars().count()) && word.chars().all(|c| c.is_alphanumeric() || "-_".contains(c));
    match word.to_ascii_lowercase().as_str() {
        "false" => Ok(None),
        "true" => Ok(Some(MARKER.into())),
        _ if is_word => Ok(Some(word.into())),
        _ => Err(format!("\"{}\" is not one word; use a word or false", excerpt(text))),
    }
}

fn switch(text: &str) -> Result<bool, String> {
    match text.to_ascii_lowercase().as_str() {
        "true" | "1" | "yes" | "on" => Ok(true),
        "false" | "0" | "no" | "off" => Ok(false),
        _ => Err(format!("\"{}\" is neither true nor false", excerpt(text))),
    }
}

/// Says what the default is, and why.
pub fn describe_default(settings: &Settings) -> String {
    format!("PONYTAIL DEFAULT — level: {} ({})", settings.default.value, settings.default.source)
}

/// Saves the default in the user's config. Both outcomes are messages.
pub fn save_default(disk: &Disk, settings: &Settings, level: Level) -> Result<String, String> {
    let path = disk.path(Root::Config, config::FILE);
    let edit = || {
        let old = disk.text(Root::Config, config::FILE)?.unwrap_or_default();
        let new = config::with_default(&old, level).map_err(|error| format!("{path}: {error}"))?;
        disk.write_error(Root::Config, config::FILE).map_or(Ok(new), Err)
    };
    let edited = edit().map_err(|error| format!("the default was not saved: {error}"))?;
    disk.set(Root::Config, config::FILE, Some(&edited));

    let Sourced { value, source } = &settings.default;
    let saved = format!("PONYTAIL DEFAULT SET — level: {level}, for new sessions ({path})");
    Ok(if source == path || source == BUILT_IN {
        saved
    } else {
        format!("{saved}. Here {source} overrides it with {value}.")
    })
}
