//! What the user typed, as a command. Only the first few words are looked at, however long the prompt.

use crate::Level;
use serde::{Deserialize, Serialize};

#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub enum Command {
    Switch(Level),
    /// Back to the level that was last on.
    On,
    Status,
    Help,
    /// Review until the next ordinary prompt.
    ReviewOnce,
    ShowDefault,
    SetDefault(Level),
    /// Why nothing changes.
    Mistake(String),
    /// `/ponytail fix the login bug`, which asks for the rules.
    Task,
    /// `@ponytail fix the login bug`, which may be meant for a person.
    Mention,
}

/// The command, and the user's task after it.
pub fn parse(prompt: &str) -> Option<(Command, &str)> {
    let text = prompt.trim_start_matches(is_wrapping);
    let mut chars = text.chars();
    let sign = chars.next().map(fold)?;
    if !matches!(sign, '/' | '@' | '$') {
        return is_stop_phrase(text).then_some((Command::Switch(Level::Off), ""));
    }
    let rest = chars.as_str();
    // Harnesses put their own namespace, or the plugin's, before a skill's name.
    let namespaced = ["ponytail:", "skill:"].iter().find_map(|space| strip_folded(rest, space));
    let named = |text| Some(word(text)).filter(|(name, _)| name == "ponytail" || name.starts_with("ponytail-"));
    let (name, rest) = namespaced.and_then(named).or_else(|| named(rest))?;
    let (command, rest) = match name.as_str() {
        "ponytail" => arguments(rest),
        "ponytail-review" => (Command::ReviewOnce, rest),
        _ => return None,
    };
    Some((if command == Command::Task && sign == '@' { Command::Mention } else { command }, task(rest)))
}

fn arguments(text: &str) -> (Command, &str) {
    let (first, rest) = next_word(text);
    let alone = !has_words(rest);
    match (first.as_str(), Level::parse(&first)) {
        (_, Ok(Level::Review)) if !alone => (Command::ReviewOnce, rest),
        (_, Ok(level)) => (Command::Switch(level), rest),
        ("stop", _) if alone => (Command::Switch(Level::Off), rest),
        ("on", _) if alone => (Command::On, rest),
        ("help", _) if alone => (Command::Help, rest),
        ("" | "status", _) if alone => (Command::Status, rest),
        ("default", _) => {
            let (second, rest) = next_word(rest);
            match Level::parse_default(&second) {
                Ok(level) => (Command::SetDefault(level), rest),
                Err(_) if second.is_empty() => (Command::ShowDefault, ""),
                Err(_) if has_words(rest) => (Command::Task, text),
                Err(why) => (Command::Mistake(why), ""),
            }
        }
        // One word is a mistyped level, except in a script where it can be a whole sentence.
        (_, Err(why)) if alone && !first.starts_with(is_unspaced) => (Command::Mistake(why), ""),
        (_, Err(why)) if is_slip(&first) => (Command::Mistake(why), rest),
        _ => (Command::Task, text),
    }
}

/// One letter wrong, missing, added or out of place in a level's name, and not a word that starts tasks.
fn is_slip(word: &str) -> bool {
    const WORDS: &str = "cite fall fill life like line live null of preview pull reviews site";
    Level::ALL.iter().any(|level| strsim::osa_distance(word, level.name()) == 1)
        && !WORDS.split(' ').any(|it| it == word)
}

fn is_stop_phrase(text: &str) -> bool {
    let (first, rest) = word(text);
    let second = match first.as_str() {
        "stop" => "ponytail",
        "normal" => "mode",
        _ => return false,
    };
    let (word, rest) = next_word(rest);
    word == second && !has_words(rest)
}

/// Drops the punctuation that is attached to the command, and keeps the task's own.
fn task(rest: &str) -> &str {
    if !has_words(rest) {
        return "";
    }
    rest.trim_start_matches(|c: char| !c.is_alphanumeric() && !c.is_whitespace()).trim()
}

/// Lower case, with full-width forms as ASCII.
fn fold(c: char) -> char {
    match c {
        '！'..='～' => char::from((c as u32 - 0xfee0) as u8),
        _ => c,
    }
    .to_ascii_lowercase()
}

fn strip_folded<'a>(text: &'a str, prefix: &str) -> Option<&'a str> {
    let mut chars = text.chars();
    prefix.chars().all(|wanted| chars.next().map(fold) == Some(wanted)).then_some(chars.as_str())
}

/// May come before a command. `.`, `~` and `#` may not: they start a path or a comment.
fn is_wrapping(c: char) -> bool {
    let c = fold(c);
    c.is_whitespace() || "\"'`([{<*_".contains(c) || !(c.is_ascii() || c.is_alphanumeric())
}

/// Chinese, Japanese and Korean, where a task may follow a level with no space between.
fn is_unspaced(c: char) -> bool {
    fold(c) >= '\u{2e80}'
}

fn has_words(text: &str) -> bool {
    text.contains(char::is_alphanumeric)
}

fn next_word(text: &str) -> (String, &str) {
    word(text.trim_start_matches(|c: char| !c.is_alphanumeric()))
}

/// The folded word that starts `text`, and the rest. `off-by-one` and `ponytail/src` are each one word.
fn word(text: &str) -> (String, &str) {
    const LONGEST_KEPT: usize = 64;
    let unspaced = text.starts_with(is_unspaced);
    let is_letter = |c: char| c.is_alphanumeric() && is_unspaced(c) == unspaced;
    let ends = |&(at, c): &(usize, char)| {
        let joins = || "-_./'".contains(fold(c)) && text[at + c.len_utf8()..].starts_with(is_letter);
        !is_letter(c) && !joins()
    };
    let (word, rest) = text.split_at(text.char_indices().find(ends).map_or(text.len(), |(at, _)| at));
    (word.chars().take(LONGEST_KEPT).map(fold).collect(), rest)
}
