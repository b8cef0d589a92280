//! Reads one JSON object from standard input without trusting the caller to close it, or to send anything.

use serde::Deserialize;
use std::io::{self, BufRead, BufReader, Read};
use std::time::{Duration, Instant};

/// One byte more than the component accepts, so that it can refuse.
const MOST_READ: usize = (32 << 20) + 1;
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

fn read(deadline: Option<Instant>) -> String {
    let mut input = BufReader::new(Input { deadline, seen: Vec::new() });
    // This only finds the end. The component reports whatever is wrong with the text.
    if input.skip_until(b'{').is_ok() {
        _ = serde::de::IgnoredAny::deserialize(&mut serde_json::Deserializer::from_reader(b"{".chain(&mut input)));
    }
    String::from_utf8_lossy(&input.into_inner().seen).into_owned()
}

struct Input {
    deadline: Option<Instant>,
    seen: Vec<u8>,
}

impl Read for Input {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let room = buffer.len().min(MOST_READ - self.seen.len());
        let count = match self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now())) {
            _ if room == 0 => 0,
            None => io::stdin().read(&mut buffer[..room])?,
            Some(Duration::ZERO) => return Err(io::ErrorKind::TimedOut.into()),
            Some(left) => read_within(left.min(SILENCE), &mut buffer[..room])?,
        };
        self.seen.extend(&buffer[..count]);
        Ok(count)
    }
}

#[cfg(unix)]
fn read_within(patience: Duration, buffer: &mut [u8]) -> io::Result<usize> {
    use rustix::event::{PollFd, PollFlags, poll};
    let stdin = rustix::stdio::stdin();
    match poll(&mut [PollFd::new(&stdin, PollFlags::IN)], patience.try_into().ok().as_ref())? {
        0 => Err(io::ErrorKind::TimedOut.into()),
        _ => Ok(rustix::io::read(stdin, buffer)?),
    }
}

/// Windows cannot poll a pipe. A thread that is still waiting ends with the process.
#[cfg(not(unix))]
fn read_within(patience: Duration, buffer: &mut [u8]) -> io::Result<usize> {
    let (sender, receiver) = std::sync::mpsc::channel();
    let mut bytes = vec![0; buffer.len()];
    std::thread::spawn(move || sender.send(io::stdin().read(&mut bytes).map(|count| (bytes, count))));
    let (bytes, count) = receiver.recv_timeout(patience).map_err(|_| io::ErrorKind::TimedOut)??;
    buffer[..count].copy_from_slice(&bytes[..count]);
    Ok(count)
}
