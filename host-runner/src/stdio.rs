//! Standard input that cannot hang a hook, and output that cannot panic.

use anyhow::{Error, Result};
use std::io::{self, ErrorKind, Write};
use std::time::{Duration, Instant};

/// One byte more than the component accepts, so that it can refuse.
const MOST_READ: usize = (32 << 20) + 1;
const CHUNK: usize = 1 << 20;
const SILENCE: Duration = Duration::from_secs(1);
const IN_ALL: Duration = Duration::from_secs(3);

/// What a harness sent in time.
pub fn payload() -> String {
    read(Some(Instant::now() + IN_ALL))
}

/// What a user or a script sends, however slowly.
pub fn document() -> String {
    read(None)
}

/// Reads to the end of the input or, since some callers leave the pipe open, of a JSON value.
fn read(deadline: Option<Instant>) -> String {
    let (mut input, mut bytes) = (Input::new(), Vec::new());
    let is_whole = |bytes: &[u8]| {
        let start = bytes.iter().position(|byte| *byte == b'{').unwrap_or(0);
        bytes.trim_ascii_end().ends_with(b"}")
            && serde_json::from_slice::<serde::de::IgnoredAny>(&bytes[start..]).is_ok()
    };
    while bytes.len() < MOST_READ {
        let left = deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()).min(SILENCE));
        // Checking takes a pass over the text, so a long one is given a moment to go on.
        let moment = Duration::from_nanos(bytes.len() as u64);
        match input.read(&mut bytes, Some(moment)) {
            _ if left == Some(Duration::ZERO) => break,
            Some(1..) => {}
            None if !is_whole(&bytes) && input.read(&mut bytes, left).is_some_and(|count| count > 0) => {}
            _ => break,
        }
    }
    bytes.truncate(MOST_READ);
    String::from_utf8(bytes).unwrap_or_else(|error| String::from_utf8_lossy(error.as_bytes()).into())
}

#[cfg(unix)]
struct Input;

#[cfg(unix)]
impl Input {
    fn new() -> Self {
        Self
    }

    /// How many bytes were added, or none if nothing came in time.
    fn read(&mut self, bytes: &mut Vec<u8>, patience: Option<Duration>) -> Option<usize> {
        use rustix::event::{PollFd, PollFlags, poll};
        let (stdin, patience) = (rustix::stdio::stdin(), patience.and_then(|it| it.try_into().ok()));
        if poll(&mut [PollFd::new(&stdin, PollFlags::IN)], patience.as_ref()) == Ok(0) {
            return None;
        }
        bytes.reserve(bytes.len().clamp(4096, CHUNK));
        Some(rustix::io::read(stdin, rustix::buffer::spare_capacity(bytes)).unwrap_or(0))
    }
}

/// Windows cannot poll a pipe. The thread that waits on it ends with the process.
#[cfg(not(unix))]
struct Input(std::sync::mpsc::Receiver<Vec<u8>>);

#[cfg(not(unix))]
impl Input {
    fn new() -> Self {
        let (sender, receiver) = std::sync::mpsc::sync_channel(16);
        std::thread::spawn(move || {
            let mut chunk = vec![0; CHUNK];
            while let Ok(count @ 1..) = io::Read::read(&mut io::stdin(), &mut chunk) {
                _ = sender.send(chunk[..count].into());
            }
        });
        Self(receiver)
    }

    fn read(&mut self, bytes: &mut Vec<u8>, patience: Option<Duration>) -> Option<usize> {
        let chunk = match self.0.recv_timeout(patience.unwrap_or(Duration::MAX)) {
            Err(std::sync::mpsc::RecvTimeoutError::Timeout) => return None,
            other => other.unwrap_or_default(),
        };
        bytes.extend(&chunk);
        Some(chunk.len())
    }
}

/// A reader that has gone is no error, but a full disk is.
pub fn print(text: &str) -> Result<()> {
    let line = if text.is_empty() { String::new() } else { format!("{text}\n") };
    match io::stdout().write_all(line.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::new(error).context("standard output")),
        _ => Ok(()),
    }
}

pub fn warn(text: &str) {
    _ = io::stderr().write_all(text.as_bytes());
}
