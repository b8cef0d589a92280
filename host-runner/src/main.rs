//! `ponytail`: does the I/O that ponytail.wasm asks for, and runs the processes. It decides nothing.

mod atomic;
mod chores;
mod cli;
mod commands;
mod drive;
mod folders;
#[cfg(target_os = "linux")]
mod heap;
mod looks;
mod roots;
mod sandbox;
mod stdio;

use clap::{CommandFactory, Parser};
use std::io::IsTerminal;
use std::process::ExitCode;

fn main() -> ExitCode {
    // Hooks go round the parser, whose exit status for a usage error would block the user's prompt.
    let words: Vec<_> = std::env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let result = match &words[..] {
        [command, rest @ ..] if command == "hook" && !rest.iter().any(|word| word == "--help" || word == "-h") => {
            commands::hook::run(rest, &stdio::payload());
            Ok(())
        }
        // Some harnesses drop a hook's arguments.
        [] => match (!std::io::stdin().is_terminal()).then(stdio::payload).filter(|payload| !payload.is_empty()) {
            Some(payload) => {
                commands::hook::run(&[], &payload);
                Ok(())
            }
            None => stdio::print(cli::Command::command().render_help().to_string().trim_end()),
        },
        _ => cli::Command::parse().run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            stdio::warn(&format!("ponytail: {error:#}\n"));
            ExitCode::FAILURE
        }
    }
}
