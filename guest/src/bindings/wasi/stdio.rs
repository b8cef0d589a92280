//! Standard input that cannot hang a hook, and output that cannot fail one.

use crate::text::json::MAX_BYTES;
use serde::Deserialize;
use std::io::{self, BufRead, BufReader, Read};
use wasip2::cli::{stderr::get_stderr, stdin::get_stdin, stdout::get_stdout};
use wasip2::clocks::monotonic_clock::{Instant, now, subscribe_instant};
use wasip2::io::poll::poll;
use wasip2::io::streams::{InputStream, OutputStream, StreamError};

const SECOND: u64 = 1_000_000_000;

/// Ends early after a second of silence or at the deadline, if it has one. It keeps all that it has read.
struct Input {
    stream: InputStream,
    deadline: Option<Instant>,
    seen: Vec<u8>,
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if let Some(deadline) = self.deadline {
            let (ready, timer) = (self.stream.subscribe(), subscribe_instant(deadline.min(now() + SECOND)));
            if now() >= deadline || !poll(&[&ready, &timer]).contains(&0) {
                self.deadline = Some(0);
                return Ok(0);
            }
        }
        let room = buffer.len().min(MAX_BYTES + 1 - self.seen.len());
        let bytes = if room == 0 { Vec::new() } else { self.stream.blocking_read(room as u64).unwrap_or_default() };
        buffer[..bytes.len()].copy_from_slice(&bytes);
        self.seen.extend(&bytes);
        Ok(bytes.len())
    }
}

/// Reads to the end of the first JSON object, since some callers leave the pipe open.
fn read(deadline: Option<Instant>) -> String {
    let mut input = BufReader::with_capacity(1 << 16, Input { stream: get_stdin(), deadline, seen: Vec::new() });
    // The logic reports whatever is wrong with the text.
    _ = input.skip_until(b'{');
    _ = serde::de::IgnoredAny::deserialize(&mut serde_json::Deserializer::from_reader(b"{".chain(&mut input)));
    String::from_utf8_lossy(&input.into_inner().seen).into_owned()
}

pub fn payload() -> String {
    read(Some(now() + 3 * SECOND))
}

pub fn document() -> String {
    read(None)
}

/// Prints the answer to each line. Of a line that is too long for any message, only enough is kept to show that.
pub fn each_line(answer: impl Fn(&str) -> Option<String>) {
    let (input, mut line) = (get_stdin(), Vec::new());
    let reply =
        |line: &mut Vec<u8>| print(&answer(&String::from_utf8_lossy(&std::mem::take(line))).unwrap_or_default());
    while let Ok(bytes) = input.blocking_read(1 << 16) {
        for part in bytes.split_inclusive(|byte| *byte == b'\n') {
            line.extend(part.iter().take((crate::mcp::LARGEST + 1).saturating_sub(line.len())));
            if part.ends_with(b"\n") && !reply(&mut line) {
                return;
            }
        }
    }
    reply(&mut line);
}

/// False if it could not be written, though the reader is still there.
pub fn print(text: &str) -> bool {
    write_line(get_stdout(), text)
}

pub fn complain(text: &str) {
    write_line(get_stderr(), text);
}

fn write_line(stream: OutputStream, text: &str) -> bool {
    let line = if text.is_empty() { String::new() } else { format!("{text}\n") };
    let written = line.as_bytes().chunks(4096).try_for_each(|chunk| stream.blocking_write_and_flush(chunk));
    !matches!(written, Err(StreamError::LastOperationFailed(_)))
}
