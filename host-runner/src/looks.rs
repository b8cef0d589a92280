//! The looks of `wit/observe.wit`: read-only, bounded, and only at transcripts and instructions.

use crate::sandbox::observe::{Lines, Listing, Look, Search, Sight, Span};
use std::fs;
use std::io::{Read, Seek, SeekFrom};
use std::path::Path;
use std::time::{SystemTime, UNIX_EPOCH};

const MOST_READ: u32 = 8 << 20;
const MOST_ENTRIES: usize = 50_000;
const ENDING: &str = ".jsonl";

pub fn sight(look: Look) -> Sight {
    let path = Some(Path::new(&look.path)).filter(|path| path.is_absolute());
    let lines = path.zip(look.span).and_then(|(path, span)| lines(path, span));
    let listing = path.zip(look.search.as_ref()).map(|(folder, search)| {
        let mut files = Vec::new();
        find(folder, search, search.depth, &mut files, &mut { MOST_ENTRIES });
        Listing { files, now: milliseconds(SystemTime::now()) }
    });
    Sight { look, lines, listing }
}

fn lines(path: &Path, span: Span) -> Option<Lines> {
    let name = path.file_name()?.to_str()?;
    // Opening a named pipe would wait for ever.
    let metadata = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    let (size, is_allowed) =
        (metadata.len(), name.ends_with(ENDING) || ["AGENTS.md", "copilot-instructions.md"].contains(&name));
    let end = span.end.unwrap_or(size).min(size);
    let start = span.start.max(end.saturating_sub(span.most.min(MOST_READ).into())).min(end);
    // The byte before says whether a line starts here.
    let from = start.saturating_sub(1);
    let (mut file, mut bytes) =
        (is_allowed.then(|| fs::File::open(path))?.ok()?, Vec::with_capacity((end - from) as usize));
    file.seek(SeekFrom::Start(from)).ok()?;
    file.take(end - from).read_to_end(&mut bytes).ok()?;

    bytes.truncate(bytes.iter().rposition(|byte| *byte == b'\n').map_or(0, |at| at + 1));
    let skipped = if start == 0 { 0 } else { bytes.iter().position(|byte| *byte == b'\n').map_or(0, |at| at + 1) };
    let (start, end) = (from + skipped as u64, from + bytes.len() as u64);
    bytes.drain(..skipped);
    let text = String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into());
    Some(Lines { text, start, end, size })
}

fn find(folder: &Path, search: &Search, depth: u8, files: &mut Vec<(String, u64)>, left: &mut usize) {
    let mut entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().take(*left).collect();
    *left -= entries.len();
    entries.sort_by_cached_key(|entry| std::cmp::Reverse(entry.file_name()));
    for entry in entries {
        let (Ok(kind), Ok(path)) = (entry.file_type(), entry.path().into_os_string().into_string()) else { continue };
        if depth > 0 && kind.is_dir() {
            find(path.as_ref(), search, depth - 1, files, left);
        } else if depth == 0 && kind.is_file() && path.ends_with(&search.ending) && path.ends_with(ENDING) {
            files.push((path, entry.metadata().and_then(|metadata| metadata.modified()).map_or(0, milliseconds)));
        }
    }
}

pub fn milliseconds(time: SystemTime) -> u64 {
    time.duration_since(UNIX_EPOCH).unwrap_or_default().as_millis() as u64
}
