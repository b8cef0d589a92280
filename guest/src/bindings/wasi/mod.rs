//! `wasmtime run ponytail.wasm`: a host inside the component, over WASI's stdio and preopened folders.

mod folders;
mod stdio;

use crate::files::Transcripts;
use crate::rules::report;
use crate::settings::Settings;
use crate::wit::observe::Run;
use crate::wit::rules::Report;
use crate::{gate, hook, mcp};
use folders::drive;
use wasip2::cli::environment::{get_arguments, get_environment};

const USAGE: &str = "\
Usage: wasmtime run [--dir FOLDER::/config] [--dir FOLDER::/state] ponytail.wasm [COMMAND]

Commands:
  rules [--level LEVEL] [--subagent]  Print the text that would be injected (the default)
  hook HARNESS EVENT                  Answer the hook payload on stdin
  default [LEVEL]                     Show or set the default level
  statusline [HARNESS]                Print the badge of the session named on stdin
  gate                                Filter the step on stdin
  mcp                                 Serve MCP on stdin and stdout

Also read, if given: /project (a project's .ponytail folder) and /harness (such as ~/.claude).";

struct Command;

wasip2::cli::command::export!(Command);

impl wasip2::exports::cli::run::Guest for Command {
    fn run() -> Result<(), ()> {
        let arguments = get_arguments();
        let words: Vec<_> = arguments.iter().skip(1).map(String::as_str).collect();
        let Report { text, problems } =
            run(&words).unwrap_or_else(|why| Report { text: String::new(), problems: vec![why] });
        let is_printed = stdio::print(&text) || words.first() == Some(&"hook");
        problems.iter().for_each(|problem| stdio::complain(&format!("ponytail: {problem}")));
        if problems.is_empty() && is_printed { Ok(()) } else { Err(()) }
    }
}

fn run(words: &[&str]) -> Result<Report, String> {
    let text = match words {
        [] => return rules(&[]),
        ["help"] | [.., "--help" | "-h"] => USAGE.into(),
        ["--version" | "-V"] => concat!("ponytail ", env!("CARGO_PKG_VERSION")).into(),
        ["rules", options @ ..] => return rules(options),
        ["default", level @ ..] if level.len() < 2 => {
            return Ok(drive(|disk| report::default_level(disk, level.first().copied())));
        }
        ["hook", rest @ ..] => {
            let arguments = rest.iter().copied().map(Into::into).collect();
            let arrival = hook::receive(
                &Run { arguments, variables: get_environment(), home: None, program: None },
                &stdio::payload(),
            );
            drive(|disk| hook::respond(disk, &Transcripts::new(None), &arrival))
        }
        ["statusline", harness @ ..] if harness.len() < 2 => {
            let color = !get_environment().iter().any(|(name, value)| name == "NO_COLOR" && !value.is_empty());
            let payload = stdio::payload();
            drive(|disk| hook::status_line(disk, harness.first().unwrap_or(&"claude"), &payload, color))?
        }
        ["mcp"] => {
            stdio::each_line(|line| {
                drive(|disk| mcp::answer(&mcp::Server { settings: &|| Settings::load(disk, None), scan: None }, line))
            });
            String::new()
        }
        ["gate"] => gate::filter_document(&stdio::document())?,
        _ => return Err(format!("cannot run \"{}\"\n\n{USAGE}", words.join(" "))),
    };
    Ok(Report { text, problems: Vec::new() })
}

fn rules(mut options: &[&str]) -> Result<Report, String> {
    let (mut level, mut subagent) = (None, false);
    loop {
        match options {
            [] => return Ok(drive(|disk| report::rules(disk, level, subagent))),
            ["--subagent", rest @ ..] => (subagent, options) = (true, rest),
            ["--level", value, rest @ ..] => (level, options) = (Some(*value), rest),
            [option, rest @ ..] if option.starts_with("--level=") => {
                (level, options) = (option.strip_prefix("--level="), rest)
            }
            [option, ..] => return Err(format!("cannot use \"{option}\"\n\n{USAGE}")),
        }
    }
}
