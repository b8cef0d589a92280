//! Puts exported rules into a file without losing a byte that is not ours.

use crate::rules::block::{BEGIN, END, gist};
use crate::wit::setup::RuleFile;
use pulldown_cmark::{Event, Parser};

const LARGEST: usize = 2 << 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Marker {
    Begin,
    End,
}

/// Each of our marker lines that Markdown reads as a comment, with the offset of that edge of the block.
pub fn markers(file: &[u8]) -> Vec<(Marker, usize)> {
    let start = if file.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    // Only ASCII matters to the structure, and this keeps every offset.
    let plain = |(at, &byte): (usize, &u8)| match byte {
        b'\r' if file.get(start + at + 1) != Some(&b'\n') => '\n',
        _ if byte.is_ascii() => char::from(byte),
        _ => '?',
    };
    let text: String = file[start..].iter().take(LARGEST).enumerate().map(plain).collect();
    let (mut found, mut in_others_block) = (Vec::new(), false);
    let lines = Parser::new(&text).into_offset_iter().filter(|(event, _)| matches!(event, Event::Html(_)));
    for (_, range) in lines.filter(|(_, range)| range.start == 0 || text[..range.start].ends_with('\n')) {
        let line = text[range.start..].split_inclusive('\n').next().unwrap_or_default();
        match line.trim_end() {
            BEGIN => found.push((Marker::Begin, start + range.start)),
            END if !in_others_block => found.push((Marker::End, start + range.start + line.len())),
            _ => {}
        }
        if line.starts_with("<!-- ponytail:begin") || line.trim_end() == END {
            in_others_block = ![BEGIN, END].contains(&line.trim_end());
        }
    }
    found
}

pub fn holds_rules(file: &[u8]) -> bool {
    markers(file).iter().any(|(marker, _)| *marker == Marker::Begin)
}

/// Works on bytes, so that the user's text survives in any encoding that extends ASCII.
pub fn merge(file: &RuleFile, existing: Option<&[u8]>) -> Result<Vec<u8>, String> {
    let old = existing.unwrap_or_default();
    if old.contains(&0) {
        return Err("it is not UTF-8 text; save it as UTF-8".into());
    } else if old.len() + file.text.len() > LARGEST {
        return Err("it is larger than 2 MiB".into());
    }
    // Git on Windows checks files out with CRLF.
    let newline = if old.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
    let ours = file.text.replace('\n', newline).into_bytes();
    match markers(old)[..] {
        _ if old.is_empty() => Ok(ours),
        [] if file.shared => {
            let gap = newline.repeat(if old.ends_with(b"\n") { 1 } else { 2 });
            let merged = [old, gap.as_bytes(), &ours].concat();
            if holds_rules(&merged) { Ok(merged) } else { Err("it ends inside a code fence; close the fence".into()) }
        }
        [] => Err("ponytail did not write this file; move it away first".into()),
        [(Marker::Begin, start), (Marker::End, end)] => {
            let (start, end) = if file.shared { (start, end) } else { (0, old.len()) };
            // What a formatter has made of it is no drift.
            let is_current = gist(&String::from_utf8_lossy(&old[start..end])) == gist(&file.text);
            Ok(if is_current { old.into() } else { [&old[..start], &ours, &old[end..]].concat() })
        }
        _ => Err(format!(
            "its ponytail:begin and ponytail:end lines do not make one block; leave one of each, the last being {END}"
        )),
    }
}
