//! Reading and quoting text. Nothing here knows about ponytail.

pub mod json;
pub mod jsonc;
pub mod path;
pub mod pattern;
mod split;
pub mod time;

/// The start of a user's text, for quoting on one line of a message.
pub fn excerpt(text: &str) -> String {
    let end = text.char_indices().nth(60).map_or(text.len(), |(end, _)| end);
    printable(&text[..end]).replace('\n', "\\n") + if end < text.len() { "…" } else { "" }
}

/// Spells out the characters that a terminal would obey, or that reorder what it shows.
pub fn printable(text: &str) -> String {
    let (mut shown, mut copied) = (String::new(), 0);
    for (at, byte) in text.bytes().enumerate() {
        // Only these bytes start such a character, which saves decoding the rest.
        if let 0..=8 | 0x0b..=0x1f | 0x7f | 0xc2 | 0xe2 = byte
            && let Some(c @ (..='\u{9f}' | '\u{202d}' | '\u{202e}')) = text[at..].chars().next()
        {
            shown += &format!("{}\\u{:04x}", &text[copied..at], c as u32);
            copied = at + c.len_utf8();
        }
    }
    shown + &text[copied..]
}

/// Lines that end in LF, CRLF or a bare CR, as in Markdown.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.strip_suffix('\r').unwrap_or(line).split('\r'))
}

pub fn between<'a>(text: &'a str, open: &str, close: &str) -> Option<&'a str> {
    Some(text.split_once(open)?.1.split_once(close)?.0)
}

/// FNV-1a. Stored files depend on it, so it cannot be the standard library's, which may change.
pub fn hash(text: &str) -> u64 {
    text.bytes().fold(0xcbf2_9ce4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3))
}
