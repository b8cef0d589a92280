//! `ponytail`: does the I/O that ponytail.wasm asks for, and installs it into harnesses.

/// `println!` that does not panic when the reader has gone.
macro_rules! say {
    ($($format:tt)*) => { _ = std::io::Write::write_all(&mut std::io::stdout(), (format!($($format)*) + "\n").as_bytes()) };
}

mod atomic;
mod cli;
mod commands;
mod drive;
mod folders;
#[cfg(target_os = "linux")]
mod heap;
mod plugin;
mod roots;
mod sandbox;
mod stdin;

use clap::Parser;
use std::process::ExitCode;

fn main() -> ExitCode {
    // Hooks go round the parser, whose exit status for a usage error would block the user's prompt.
    let words: Vec<_> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let result = match &words[..] {
        [command, rest @ ..] if command == "hook" && !rest.iter().any(|word| word == "--help" || word == "-h") => {
            let word = |at: usize| rest.get(at).map_or("", String::as_str);
            commands::hook::run(word(0), word(1));
            Ok(())
        }
        _ => cli::Command::parse().run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("ponytail: {error:#}");
            ExitCode::FAILURE
        }
    }
}
