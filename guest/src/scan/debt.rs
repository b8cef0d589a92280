//! The shortcuts that are marked in comments.

use super::language::Language;
use super::lexer::{Kind, pieces};
use crate::text::printable;
use crate::wit::scan::Shortcut;

/// The original's marker.
const SHORTCUT: &str = "shortcut";
const MOST_LINES: usize = 6;
const LONGEST_TEXT: usize = 500;
const MOST_IN_A_FILE: usize = 1000;

/// One line of a comment.
struct Line<'a> {
    number: u32,
    text: &'a str,
    /// It is the next line of the comment before it.
    runs_on: bool,
}

pub fn note(path: &str, text: &str, language: &Language, marker: &str) -> String {
    // Most files have none, and need no closer look.
    let lower = text.to_ascii_lowercase();
    if [marker, SHORTCUT]
        .iter()
        .all(|word| memchr::memmem::find(lower.as_bytes(), word.to_ascii_lowercase().as_bytes()).is_none())
    {
        return String::new();
    }
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lines = comment_lines(&text, language);
    let found = lines.iter().enumerate().filter_map(|(at, line)| {
        let mut said = marked(line.text, marker)?.to_owned();
        for next in lines[at + 1..]
            .iter()
            .take(MOST_LINES)
            .take_while(|next| next.runs_on && marked(next.text, marker).is_none())
        {
            let is_finished = said.ends_with(['.', '。']) && (split(&said).1.is_some() || !names_upgrade(next.text));
            if is_finished || next.text.is_empty() || next.text.starts_with('@') || is_tagged(next.text) {
                break;
            }
            said = format!("{said} {}", next.text).trim_start().into();
        }
        let (limit, upgrade) = split(&said);
        let cut = |text: &str| text.chars().take(LONGEST_TEXT).collect::<String>();
        (!said.is_empty()).then(|| (line.number, cut(limit), upgrade.map(cut)))
    });
    let found: Vec<_> = found.take(MOST_IN_A_FILE).collect();
    if found.is_empty() { String::new() } else { serde_json::to_string(&(path, found)).unwrap_or_default() }
}

pub fn shortcuts(notes: &[String]) -> Vec<Shortcut> {
    type Note = (String, Vec<(u32, String, Option<String>)>);
    // Each opens with its path.
    let mut notes: Vec<&str> = notes.iter().map(String::as_str).collect();
    notes.sort_unstable();
    let files = notes.into_iter().filter_map(|note| serde_json::from_str(note).ok());
    let of_file = |(file, found): Note| {
        found.into_iter().map(move |(line, limit, upgrade)| Shortcut { file: file.clone(), line, limit, upgrade })
    };
    files.flat_map(of_file).collect()
}

pub fn table(shortcuts: &[Shortcut]) -> String {
    let mut table = String::new();
    for file in shortcuts.chunk_by(|one, other| one.file == other.file) {
        table += &format!("{}\n", file[0].file.replace('\n', " "));
        for Shortcut { line, limit, upgrade, .. } in file {
            table += &format!(
                "{line:>6}  {limit}\n{:8}{}\n",
                "",
                upgrade.as_ref().map_or("(no upgrade named)".into(), |it| format!("→ {it}"))
            );
        }
    }
    let (count, open) = (shortcuts.len(), shortcuts.iter().filter(|it| it.upgrade.is_none()).count());
    printable(&format!("{table}{count} shortcut{}, {open} with no upgrade named.", if count == 1 { "" } else { "s" }))
}

fn comment_lines<'a>(text: &'a str, language: &Language) -> Vec<Line<'a>> {
    let (mut lines, mut number, mut counted, mut last_column) = (Vec::<Line>::new(), 1, 0, None);
    for piece in pieces(text, language).into_iter().filter(|piece| piece.kind != Kind::String) {
        let gap = &text[counted..piece.whole.start];
        number += gap.matches('\n').count() as u32;
        let (is_line, column) = (piece.kind == Kind::LineComment, gap.rsplit_once('\n').map(|(_, lead)| lead.len()));
        // After a comment that trails code, a comment further left is about the next line.
        let follows = is_line
            && gap.trim().is_empty()
            && gap.matches('\n').count() == 1
            && last_column.is_some_and(|last| column >= Some(last));
        for (at, line) in text[piece.inside.clone()].split('\n').enumerate() {
            let text = line
                .trim_start_matches(|c: char| c.is_whitespace() || "/*#!;-%'".contains(c))
                .trim_end_matches(|c: char| c.is_whitespace() || c == '*');
            lines.push(Line { number: number + at as u32, text, runs_on: at > 0 || follows });
        }
        number += text[piece.whole.clone()].matches('\n').count() as u32;
        (counted, last_column) = (piece.whole.end, is_line.then(|| column.unwrap_or(gap.len())));
    }
    lines
}

fn is_tagged(text: &str) -> bool {
    ["TODO", "FIXME", "NOTE", "HACK", "XXX"].iter().any(|tag| text.starts_with(tag))
}

/// What follows the marker, if that opens the line or a clause of it. Elsewhere it is a word in a sentence.
fn marked<'a>(line: &'a str, marker: &str) -> Option<&'a str> {
    let after_colon = |rest: &'a str| Some(rest.strip_prefix([':', '：'])?.trim());
    let at = line.to_ascii_lowercase().find(&marker.to_ascii_lowercase());
    let ours = at.and_then(|at| {
        let before = line[..at].trim_end();
        let opens = before.is_empty()
            || before.ends_with(['.', ';', ':', '—', '#', '/', '。', '；']) && before.len() < at
            || is_tagged(before) && !before.contains(' ');
        opens.then(|| after_colon(&line[at + marker.len()..]))?
    });
    let rest = ours.or_else(|| after_colon(line.strip_prefix(SHORTCUT)?))?;
    // The markers of an exported block, and the tags of a rules file.
    let is_tag = |word: &str| ["main", "subagent", "marker", "lite", "full", "ultra", "end"].contains(&word);
    let is_ours = rest.starts_with("begin (made by")
        || rest == "begin"
        || !rest.is_empty() && rest.split([' ', ',']).filter(|word| !word.is_empty()).all(is_tag);
    (!is_ours).then_some(rest)
}

fn names_upgrade(text: &str) -> bool {
    const WORDS: &str = "if when once until upgrade switch replace use add move revisit";
    text.split(|c: char| !c.is_alphabetic()).any(|word| WORDS.split(' ').any(|it| it.eq_ignore_ascii_case(word)))
}

/// `its limit; when to upgrade`, or the same with an arrow, or with a comma or a full stop and a word such as "when".
fn split(said: &str) -> (&str, Option<&str>) {
    let sure = [";", "；", "؛", "→", " -> ", " => "].iter().find_map(|mark| said.split_once(mark));
    let likely = || {
        [". ", " — ", " -- ", " - ", ", "]
            .iter()
            .find_map(|mark| said.split_once(mark).filter(|(_, rest)| names_upgrade(rest)))
    };
    let (limit, upgrade) = sure.or_else(likely).unwrap_or((said, ""));
    (limit.trim(), Some(upgrade.trim()).filter(|upgrade| upgrade.contains(char::is_alphanumeric)))
}
