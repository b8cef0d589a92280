//! A server on loopback that keeps the body of each request, and refuses it. It keeps no header.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::thread;
use std::time::Duration;

const MOST_BODIES: usize = 16;
const LARGEST: u64 = 8 << 20;
const REFUSAL: &str = r#"{"type":"error","error":{"type":"invalid_request_error","code":400,"message":"ponytail doctor has seen enough"}}"#;

pub struct Recorder {
    pub url: String,
    bodies: Receiver<String>,
}

impl Recorder {
    /// Its threads end with the process.
    pub fn start() -> io::Result<Self> {
        let (listener, (sender, bodies)) = (TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?, sync_channel(MOST_BODIES));
        let url = format!("http://{}", listener.local_addr()?);
        thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let sender = sender.clone();
                thread::spawn(move || serve(&stream, &sender));
            }
        });
        Ok(Self { url, bodies })
    }

    pub fn bodies(self) -> Vec<String> {
        self.bodies.try_iter().collect()
    }
}

fn serve(mut stream: &TcpStream, bodies: &SyncSender<String>) -> io::Result<()> {
    stream.set_read_timeout(Some(Duration::from_secs(10)))?;
    let mut input = BufReader::new(stream.take(LARGEST));
    let line = |input: &mut BufReader<_>| {
        input.lines().next().unwrap_or(Ok(String::new())).map(|line| line.to_ascii_lowercase())
    };
    // As a proxy it is asked for whole URLs, and those requests were meant for someone else.
    let is_ours = line(&mut input)?.starts_with("post /");
    let (mut length, mut is_chunked, mut body) = (0, false, Vec::new());
    while let Some((name, value)) = line(&mut input)?.split_once(':') {
        length = if name == "content-length" { value.trim().parse().unwrap_or(0) } else { length };
        is_chunked |= name == "transfer-encoding";
    }
    input.by_ref().take(length).read_to_end(&mut body)?;
    while let Some(size @ 1..) =
        is_chunked.then(|| u64::from_str_radix(line(&mut input).ok()?.trim(), 16).ok()).flatten()
    {
        input.by_ref().take(size).read_to_end(&mut body)?;
        line(&mut input)?;
    }
    if is_ours {
        _ = bodies.try_send(String::from_utf8_lossy(&body).into());
    }
    let head = "HTTP/1.1 400 Bad Request\r\ncontent-type: application/json\r\nconnection: close";
    write!(stream, "{head}\r\ncontent-length: {}\r\n\r\n{REFUSAL}", REFUSAL.len())
}
