//! The rules as text, for one level and one reader, and the commands that choose the level.

pub mod block;
pub mod command;
mod filter;
pub mod report;
pub mod skills;

pub use filter::filter;

use crate::Level;
use crate::settings::{Settings, Sourced};
use crate::wit::setup::Problem;
use std::collections::HashSet;

/// Harnesses cut injected text that is longer.
pub const MAX_INJECTED: usize = 10_000;
pub const HEADER: &str = "PONYTAIL MODE ACTIVE — level: ";
pub const REVIEW: &str = "Review for over-building only, as the ponytail-review skill describes.";

pub struct Rules {
    level: Level,
    pub body: String,
    /// The custom parts that were left out.
    pub problems: Vec<Problem>,
}

impl Rules {
    pub fn new(settings: &Settings, level: Level, subagent: bool) -> Self {
        let mut rules = Self::without_map(settings, level, subagent);
        if let Some(map) = settings.map.as_ref().filter(|_| Level::GRADED.contains(&level)) {
            rules.add(map, &filter(&map.value, level, None, subagent));
        }
        rules
    }

    fn without_map(settings: &Settings, level: Level, subagent: bool) -> Self {
        let mut rules = Self { level, body: String::new(), problems: Vec::new() };
        match level {
            Level::Off => {}
            Level::Review => rules.body = REVIEW.into(),
            _ => {
                let render = |source: &str| filter(source, level, settings.marker.value.as_deref(), subagent);
                if let Some(user) = &settings.user_rules {
                    rules.add(user, &render(&user.value));
                }
                if rules.body.is_empty() {
                    rules.body = render(skills::RULES);
                }
                settings.project_rules.iter().for_each(|project| rules.add(project, &render(&project.value)));
            }
        }
        rules
    }

    fn add(&mut self, file: &Sourced<String>, part: &str) {
        let body = if self.body.is_empty() { part.into() } else { format!("{}\n\n{part}", self.body) };
        // Measured with the longest level's name, so that a switch alone cannot change what fits.
        let size = HEADER.len() + "ultra\n\n".len() + body.len();
        let (why, fix) = match part {
            _ if file.value.contains('\0') => ("it is not UTF-8 text".into(), "Save it as UTF-8."),
            "" if self.body.is_empty() => {
                (format!("it has no rules for level {}", self.level), "Write the rules in it, or remove it.")
            }
            "" => return,
            _ if size > MAX_INJECTED => {
                (format!("with it the rules are {size} bytes, and harnesses cut them at 10,000"), "Shorten it.")
            }
            _ => return self.body = body,
        };
        self.problems.push(Problem::new(format!("{} was left out: {why}", file.source), fix));
    }

    /// The text to inject; empty when off.
    pub fn text(&self) -> String {
        if self.level == Level::Off { String::new() } else { format!("{HEADER}{}\n\n{}", self.level, self.body) }
    }

    /// The text to inject after compaction, worded so that the agent does not take it for a new task.
    pub fn continuing(&self) -> String {
        let text =
            format!("{HEADER}{}\n\nContinue the work in progress under these rules.\n\n{}", self.level, self.body);
        if text.len() > MAX_INJECTED { self.text() } else { text }
    }

    /// The lines that some other level lacks.
    pub fn own_lines(&self, settings: &Settings) -> String {
        let bodies = Level::GRADED.map(|level| Self::new(settings, level, false).body);
        let levels = bodies.each_ref().map(|body| body.lines().collect::<HashSet<_>>());
        let is_shared = |line: &&str| levels.iter().all(|lines| lines.contains(line));
        self.body.lines().filter(|line| !is_shared(line)).collect::<Vec<_>>().join("\n")
    }
}
