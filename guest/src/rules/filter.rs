//! Which lines of a rules file a level and a reader get. docs/usage.md describes the tags for users.

use super::skills;
use crate::Level;
use crate::settings::MARKER;
use crate::text::{lines, printable};

/// What a line's closing comment, such as `<!-- ponytail: main -->`, says of it.
#[derive(Default)]
struct Tags {
    /// None of them means every level.
    levels: Vec<Level>,
    main: bool,
    subagent: bool,
    marker: bool,
}

/// `source` without its front matter, its tags, and the lines that are for another level or reader.
pub fn filter(source: &str, level: Level, marker: Option<&str>, subagent: bool) -> String {
    let source = lines(source).collect::<Vec<_>>().join("\n");
    let mut text = String::new();
    let mut dropped_paragraph = false;
    for line in skills::split(&source).1.lines() {
        let (line, tags) = tagged(line).unwrap_or_else(|| (line, implied(line)));
        let wanted = (tags.levels.is_empty() || tags.levels.contains(&level))
            && !(tags.main && subagent || tags.subagent && !subagent || tags.marker && marker.is_none());
        if wanted && !(line.trim().is_empty() && (dropped_paragraph || text.is_empty())) {
            match marker.filter(|_| tags.marker) {
                Some(marker) => text += &line.replace(&format!("{MARKER}:"), &format!("{marker}:")),
                None => text += line,
            }
            text.push('\n');
        }
        dropped_paragraph = !wanted && text.ends_with("\n\n");
    }
    printable(text.trim_end())
}

/// The line without its tags. A comment with any other word in it is the user's own.
fn tagged(line: &str) -> Option<(&str, Tags)> {
    let (line, comment) = line.trim_end().strip_suffix("-->")?.rsplit_once("<!--")?;
    let comment = comment.to_ascii_lowercase();
    let mut words =
        comment.split(|c: char| c.is_whitespace() || ":：,，、".contains(c)).filter(|word| !word.is_empty());
    words.next().filter(|word| *word == MARKER)?;
    let mut tags = Tags { levels: owner(line).into_iter().collect(), ..Tags::default() };
    for word in words {
        match word {
            "main" => tags.main = true,
            "subagent" => tags.subagent = true,
            "marker" => tags.marker = true,
            _ => tags.levels.push(graded(word)?),
        }
    }
    Some((line.trim_end(), tags))
}

fn implied(line: &str) -> Tags {
    Tags {
        levels: owner(line).into_iter().collect(),
        // Files that were copied from the rules of 1.0.0 have these two lines, and no tags.
        main: line.starts_with("Reply with the code first"),
        marker: line.contains("`ponytail:`"),
        subagent: false,
    }
}

/// The level of a row `| **lite** | …` or an example `- lite: "…`, as formatters and other languages write them.
fn owner(line: &str) -> Option<Level> {
    const BARS: [char; 2] = ['|', '｜'];
    let line = line.trim_start();
    let row = || {
        let cell = line.strip_prefix(BARS).unwrap_or(line).trim_start();
        let (bold, rest) = ["**", "__", "＊＊"].iter().find_map(|bold| Some((bold, cell.strip_prefix(bold)?)))?;
        Some(rest.split_once(BARS)?.0.split_once(bold)?.0)
    };
    let example = || {
        let item = line.strip_prefix(['-', '*', '+', '•', '・'])?.trim_start();
        let (name, rest) = item.split_at(item.find(|c: char| !c.is_ascii_alphabetic())?);
        let rest = rest.trim_start().strip_prefix([':', '：'])?;
        rest.trim_start().starts_with(['"', '“', '”', '„', '«', '»', '「', '『', '＂']).then_some(name)
    };
    row()
        .and_then(|name| graded(name.trim().split(|c: char| !c.is_alphanumeric() && c != '-').next()?))
        .or_else(|| graded(example()?))
}

fn graded(name: &str) -> Option<Level> {
    Level::GRADED.into_iter().find(|level| name.trim().eq_ignore_ascii_case(level.name()))
}
