//! The rules as a marked block in a Markdown file, which `ponytail export` writes and harnesses read by themselves.

use super::Rules;
use crate::Level;
use crate::settings::Settings;
use std::ops::Range;

pub const BEGIN: &str = "<!-- ponytail:begin (made by `ponytail export`, which overwrites edits) -->";
pub const END: &str = "<!-- ponytail:end -->";

/// Where the first whole block is in text that a model is given.
pub fn find(text: &str) -> Option<Range<usize>> {
    let start = text.find(BEGIN)?;
    Some(start..start + text[start..].find(END)? + END.len())
}

/// What is left of Markdown once a formatter has been over it: no spacing, bullets, numbering, emphasis or escapes.
pub fn gist(markdown: &str) -> String {
    let unnumbered = markdown.lines().map(|line| {
        let rest = line.trim_start().trim_start_matches(|c: char| c.is_ascii_digit());
        rest.strip_prefix(". ").or(rest.strip_prefix(") ")).or(rest.strip_prefix("+ ")).unwrap_or(line)
    });
    unnumbered.flat_map(str::chars).filter(|c| !c.is_whitespace() && !"-*_\\|".contains(*c)).collect()
}

/// The level of the block in `text`, if it says all that we would. An old or partial one is no copy.
pub fn level_in(text: &str, settings: &Settings) -> Option<Level> {
    let block = gist(&text[find(text)?]);
    let is_in_block = |level: &Level| block.contains(&gist(&Rules::new(settings, *level, false).body));
    Level::GRADED.into_iter().find(is_in_block)
}
