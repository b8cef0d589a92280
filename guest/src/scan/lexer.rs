//! Finds the comments and strings in source code. It is no parser, and it reads each byte a bounded number of times.

use super::language::{Family, Language};
use memchr::{memchr, memchr2, memmem};
use std::ops::Range;

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    LineComment,
    BlockComment,
    String,
}

pub struct Piece {
    pub kind: Kind,
    pub whole: Range<usize>,
    /// Without its delimiters.
    pub inside: Range<usize>,
}

/// A string that must end on its line is given up on after this many bytes.
const LONGEST_SHORT_STRING: usize = 2000;

pub fn pieces(text: &str, language: &Language) -> Vec<Piece> {
    let (bytes, mut may_open, mut pieces, mut at) = (text.as_bytes(), [false; 256], Vec::<Piece>::new(), 0);
    let pairs = language.block_comments.iter().chain(language.raw_strings).map(|(open, _)| open);
    let firsts = pairs.chain(language.line_comments).chain(language.long_quotes).map(|open| open.as_bytes()[0]);
    firsts
        .chain(language.quotes.bytes())
        .chain(language.has_heredocs.then_some(b'<'))
        .for_each(|byte| may_open[usize::from(byte)] = true);
    while let Some(skipped) = bytes[at..].iter().position(|byte| may_open[usize::from(*byte)]) {
        at += skipped;
        match piece(text, at, language) {
            Some(mut piece) => {
                if language.family == Family::Python && is_docstring(text, &piece, pieces.last()) {
                    piece.kind = Kind::BlockComment;
                }
                at = piece.whole.end;
                pieces.push(piece);
            }
            None => at += 1,
        }
    }
    pieces
}

fn piece(text: &str, at: usize, language: &Language) -> Option<Piece> {
    let (bytes, rest) = (text.as_bytes(), &text[at..]);
    let before = at.checked_sub(1).map_or(b'\n', |at| bytes[at]);
    let make = |kind, open: usize, length: Option<usize>, close: usize| {
        let end = length.map_or(text.len(), |length| at + open + length);
        Piece { kind, whole: at..text.len().min(end + close), inside: at + open..end }
    };
    let until = |open: &str, close: &str| memmem::find(&bytes[at + open.len()..], close.as_bytes());
    // Not the end of a word, as in `for"`, nor a part of one, as in `a#b`, `$#` and `https://`.
    let opens = |open: &str| {
        rest.starts_with(open)
            && match open.as_bytes()[0] {
                b'#' if matches!(language.family, Family::Python | Family::Ruby) => true,
                b'#' => before.is_ascii_whitespace() || before == b';',
                b'/' => !(open == "//" && before == b':' && !rest[2..].starts_with(' ')) && before != b'\\',
                b'=' => before == b'\n',
                first => !first.is_ascii_alphabetic() || !before.is_ascii_alphanumeric() || before == b'b',
            }
    };

    if let Some((open, close)) = language.block_comments.iter().find(|(open, _)| opens(open)) {
        return Some(make(Kind::BlockComment, open.len(), until(open, close), close.len()));
    } else if let Some(open) = language.line_comments.iter().find(|open| opens(open)) {
        return Some(make(Kind::LineComment, open.len(), memchr2(b'\n', b'\r', &bytes[at + open.len()..]), 0));
    } else if let Some((open, close)) = language.raw_strings.iter().find(|(open, _)| opens(open)) {
        return Some(make(Kind::String, open.len(), until(open, close), close.len()));
    } else if let Some(quote) = language.long_quotes.iter().find(|quote| rest.starts_with(**quote)) {
        let length = closing(&bytes[at + quote.len()..], quote.as_bytes(), *quote == "`");
        return Some(make(Kind::String, quote.len(), length, quote.len()));
    } else if language.has_heredocs && rest.starts_with("<<") {
        return heredoc(text, at);
    }
    let line = &bytes[at + 1..bytes.len().min(at + LONGEST_SHORT_STRING)];
    let line = || &line[..memchr(b'\n', line).unwrap_or(line.len())];
    let length = match bytes[at] {
        // A lifetime has no closing quote.
        b'\'' if language.family == Family::Rust => closing(line(), b"'", false)
            .filter(|length| rest[1..].starts_with('\\') || rest[1..=*length].chars().count() == 1),
        b'/' if language.family == Family::Script && starts_value(&bytes[..at]) => pattern_end(line()),
        quote if language.quotes.as_bytes().contains(&quote) => closing(line(), &[quote], false),
        _ => None,
    };
    Some(make(Kind::String, 1, Some(length?), 1))
}

/// Where the quote comes again, unescaped. In a template it may also open an inner one, within `${…}`.
fn closing(bytes: &[u8], quote: &[u8], is_template: bool) -> Option<usize> {
    let (mut at, mut depth) = (0, 0_usize);
    loop {
        let rest = bytes.get(at..)?;
        at += if is_template {
            rest.iter().position(|byte| b"`\\{}".contains(byte))?
        } else {
            memchr2(quote[0], b'\\', rest)?
        };
        match bytes[at] {
            b'\\' => at += 1,
            b'{' if depth > 0 || bytes[..at].ends_with(b"$") && !bytes[..at].ends_with(b"\\$") => depth += 1,
            b'}' => depth = depth.saturating_sub(1),
            _ if depth == 0 && bytes[at..].starts_with(quote) => return Some(at),
            _ => {}
        }
        at += 1;
    }
}

/// Whether a `/` after this starts a regular expression, and is no division.
fn starts_value(before: &[u8]) -> bool {
    let before = before[before.len().saturating_sub(40)..].trim_ascii_end();
    before.last().is_none_or(|byte| b"(,=:[!&|?{;".contains(byte))
        || before.ends_with(b"return")
        || before.ends_with(b"=>")
}

fn pattern_end(line: &[u8]) -> Option<usize> {
    let (mut escaped, mut in_class) = (false, false);
    line.iter().position(|&byte| {
        let is_plain = !escaped;
        escaped = is_plain && byte == b'\\';
        in_class = if is_plain && b"[]".contains(&byte) { byte == b'[' } else { in_class };
        is_plain && !in_class && byte == b'/'
    })
}

/// `<<END`, in its many spellings, up to the line that starts with that word.
fn heredoc(text: &str, at: usize) -> Option<Piece> {
    let opening = text[at + 2..].strip_prefix(['<', '-', '~']).unwrap_or(&text[at + 2..]);
    let name = opening
        .strip_prefix(['"', '\''])
        .unwrap_or(opening)
        .split(|c: char| !c.is_ascii_uppercase() && c != '_')
        .next()?;
    let start = at + text[at..].find('\n').filter(|_| name.len() > 1)?;
    let is_end = |line: &&str| line.trim().trim_end_matches([';', ')', ',']) == name;
    let length: usize = text[start..].split_inclusive('\n').take_while(|line| !is_end(line)).map(str::len).sum();
    Some(Piece { kind: Kind::String, whole: at..start + length, inside: start..start + length })
}

/// A long string that opens a module, a class or a function.
fn is_docstring(text: &str, piece: &Piece, previous: Option<&Piece>) -> bool {
    if piece.kind != Kind::String || piece.inside.start - piece.whole.start != 3 {
        return false;
    }
    let before = text[..piece.whole.start].trim_end_matches('r').trim_end_matches([' ', '\t']);
    let code = before.trim_end();
    let follows_comment = previous.is_some_and(|it| {
        it.kind == Kind::LineComment && it.whole.end >= code.len() && before.len() == piece.whole.start
    });
    code.is_empty() || before.ends_with(['\n', '\r']) && (code.ends_with(':') || follows_comment)
}
