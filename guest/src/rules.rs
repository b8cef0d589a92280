//! Renders the rules for one level and one reader.

use crate::settings::{MARKER, Settings, Sourced};
use crate::wit::setup::Problem;
use crate::{Level, skills};
use std::collections::BTreeSet;

/// Harnesses cut injected text that is longer.
pub const MAX_INJECTED: usize = 10_000;
pub const HEADER: &str = "PONYTAIL MODE ACTIVE — level: ";
pub const REVIEW: &str = "Review for over-building only, as the ponytail-review skill describes.";
/// Subagents do not get this rule: it cuts their reports short.
const REPLY_LIMIT: &str = "Reply with the code first";

pub struct Rules {
    level: Level,
    pub body: String,
    /// The custom parts that were left out.
    pub problems: Vec<Problem>,
}

impl Rules {
    pub fn new(settings: &Settings, level: Level, subagent: bool) -> Self {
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
                if let Some(project) =
                    settings.project_rules.as_ref().filter(|project| !project.value.trim().is_empty())
                {
                    rules.add(project, &render(&project.value));
                }
            }
        }
        rules
    }

    fn add(&mut self, file: &Sourced<String>, part: &str) {
        let body = if self.body.is_empty() { part.into() } else { format!("{}\n\n{part}", self.body) };
        // Measured with the longest level's name, so that a switch alone cannot change what fits.
        let size = HEADER.len() + "ultra\n\n".len() + body.len();
        let (why, fix) = match part {
            "" if self.body.is_empty() => {
                (format!("it has no rules for level {}", self.level), "Write the rules in it, or remove it.")
            }
            "" => return,
            _ if size > MAX_INJECTED => {
                (format!("with it the rules are {size} bytes, and harnesses cut them at 10,000"), "Shorten it.")
            }
            _ => return self.body = body,
        };
        self.problems.push(Problem { message: format!("{} was left out: {why}", file.source), fix: fix.into() });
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

    /// The lines that `earlier` lacks.
    pub fn changes_from(&self, earlier: &Self) -> String {
        let known: BTreeSet<_> = earlier.body.lines().collect();
        self.body.lines().filter(|line| !known.contains(line)).collect::<Vec<_>>().join("\n")
    }
}

/// `source` without its front matter and without the other levels' table rows and examples.
pub fn filter(source: &str, level: Level, marker: Option<&str>, subagent: bool) -> String {
    let built_in_marker = format!("`{MARKER}:`");
    let mut text = String::new();
    let mut dropped_paragraph = false;
    for line in skills::split(source).1.lines() {
        let has_marker = line.contains(&built_in_marker);
        let unwanted = has_marker && marker.is_none() || subagent && line.starts_with(REPLY_LIMIT);
        let blank = line.trim().is_empty();
        if !unwanted
            && !(blank && (dropped_paragraph || text.is_empty()))
            && owner(line).is_none_or(|owner| owner == level)
        {
            match marker {
                Some(marker) if has_marker => text += &line.replace(&built_in_marker, &format!("`{marker}:`")),
                _ => text += line,
            }
            text.push('\n');
        }
        dropped_paragraph = unwanted && text.ends_with("\n\n");
    }
    text.truncate(text.trim_end().len());
    text
}

/// The level of a row `| **lite** | …` or an example `- lite: "…`.
fn owner(line: &str) -> Option<Level> {
    let line = line.trim_start();
    let row = || {
        let (cell, _) = line.strip_prefix('|')?.split_once('|')?;
        cell.trim().strip_prefix("**")?.strip_suffix("**")
    };
    let example = || {
        // Formatters change the bullet, and word processors the quote.
        let (name, rest) = line.strip_prefix(['-', '*', '+'])?.split_once(':')?;
        rest.trim_start().starts_with(['"', '“']).then_some(name.trim())
    };
    let name = row().or_else(example)?;
    Level::GRADED.into_iter().find(|level| name.eq_ignore_ascii_case(level.name()))
}
