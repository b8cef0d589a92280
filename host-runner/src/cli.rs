//! The command line.

use crate::commands::{ask, hook, mcp};
use crate::sandbox::{Sandbox, chores::Chore};
use crate::{chores, stdio};
use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{CommandFactory, Parser};
use std::cell::RefCell;

/// Lazy senior engineer rules and a context gate for coding agents
#[derive(Parser)]
#[command(name = "ponytail", version, after_help = "Start with `ponytail install`, then check with `ponytail doctor`.")]
pub enum Command {
    /// Add ponytail to harnesses, or upgrade it there
    Install {
        /// With none, lists those found and asks
        #[arg(value_name = "HARNESS", value_parser = one_of("harness"))]
        names: Vec<String>,
        /// The npm package or a checkout, for harnesses that load JS or Python [default: the one beside this program]
        #[arg(long, value_name = "PATH")]
        from: Option<String>,
        /// Remove the original ponytail plugin, if it is there
        #[arg(long)]
        replace: bool,
        /// Say what would be done, and do nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Remove ponytail from harnesses
    Uninstall {
        /// With none, lists those found and asks
        #[arg(value_name = "HARNESS", value_parser = one_of("harness"))]
        names: Vec<String>,
        /// Say what would be done, and do nothing
        #[arg(long)]
        dry_run: bool,
    },
    /// Say whether each harness would get the rules, and show the settings in force
    Doctor {
        /// With none, all that are found
        #[arg(value_name = "HARNESS", value_parser = one_of("harness"))]
        names: Vec<String>,
        /// Start each once against a recorder on loopback, and report what its request held
        #[arg(long)]
        live: bool,
        /// Print JSON
        #[arg(long)]
        json: bool,
    },
    /// Set this repository up for a team
    Init {
        /// Targets of `export` [default: those that the repository has files of]
        #[arg(value_name = "TARGET")]
        targets: Vec<String>,
        /// lite, full or ultra [default: full]
        #[arg(long)]
        level: Option<String>,
    },
    /// Fail unless the repository's settings are valid and its exports and map are current
    Check,
    /// Write the rules into a project, for harnesses that only read files
    #[command(override_usage = "ponytail export [OPTIONS] <TARGET>... [DIR]")]
    Export {
        #[arg(value_name = "TARGET", required = true, help = names("target").join(", ") + ". DIR is the project's folder, or the plugin's")]
        words: Vec<String>,
        /// lite, full or ultra [default: the project's defaultMode, else full]
        #[arg(long)]
        level: Option<String>,
        /// Write nothing, and fail if a file is out of date
        #[arg(long)]
        check: bool,
        /// For a plugin, the npm package or a checkout [default: the one beside this program]
        #[arg(long, value_name = "PATH")]
        from: Option<String>,
    },
    /// List the shortcuts that are marked in comments
    Debt {
        #[arg(default_value = ".")]
        dir: String,
        /// Print JSON
        #[arg(long)]
        json: bool,
        /// Fail if one names no upgrade
        #[arg(long)]
        strict: bool,
    },
    /// Print the repository's reusable names, most used first
    Map {
        #[arg(default_value = ".")]
        dir: String,
        /// Save it as .ponytail/map.md, which then follows the rules
        #[arg(long)]
        write: bool,
    },
    /// Print the text that would be injected
    Rules {
        /// lite, full, ultra, review or off [default: the default level]
        #[arg(long)]
        level: Option<String>,
        /// As a subagent gets it
        #[arg(long)]
        subagent: bool,
    },
    /// Show or set the level of new sessions
    Default {
        /// lite, full, ultra or off
        level: Option<String>,
    },
    /// Serve the rules and skills over MCP, on stdin and stdout
    Mcp,
    /// Answer a harness's event: its payload on stdin, its JSON on stdout. Always exits 0
    Hook {
        #[arg(value_parser = one_of("hook-harness"))]
        harness: String,
        #[arg(value_parser = one_of("event"))]
        event: String,
        /// Answer a command that has no task without a model call, where the harness can show that
        #[arg(long)]
        may_stop: bool,
    },
    /// Print the badge of the session named on stdin
    Statusline {
        /// The harness that sends the payload
        #[arg(default_value = "claude")]
        harness: String,
    },
    /// Filter one step through the context gate
    ///
    /// Reads {config, delegationDepth, events, contexts, claimed, messages, held} as JSON on stdin, and prints
    /// {open, contexts, messages, held}.
    Gate,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

fn names(kind: &str) -> Vec<String> {
    thread_local!(static SANDBOX: RefCell<Option<Sandbox>> = RefCell::new(Sandbox::new().ok()));
    let ask = |sandbox: &mut Sandbox| sandbox.chores().ok()?.call_names(sandbox.timed(), kind).ok();
    SANDBOX.with_borrow_mut(|sandbox| sandbox.as_mut().and_then(ask)).unwrap_or_default()
}

fn one_of(kind: &str) -> PossibleValuesParser {
    PossibleValuesParser::new(names(kind))
}

fn chore(name: &str, words: Vec<String>, flags: &[(&str, bool)], values: &[(&str, Option<String>)]) -> Result<()> {
    let flags = flags.iter().filter(|(_, is_set)| *is_set).map(|(flag, _)| ((*flag).into(), String::new()));
    let values = values.iter().filter_map(|(key, value)| Some(((*key).into(), value.clone()?)));
    stdio::print(&chores::perform(&Chore { name: name.into(), words, options: flags.chain(values).collect() })?)
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Install { names, from, replace, dry_run } => {
                chore("install", names, &[("replace", replace), ("dry-run", dry_run)], &[("from", from)])
            }
            Self::Uninstall { names, dry_run } => chore("uninstall", names, &[("dry-run", dry_run)], &[]),
            Self::Doctor { names, live, json } => chore("doctor", names, &[("live", live), ("json", json)], &[]),
            Self::Init { targets, level } => chore("init", targets, &[], &[("level", level)]),
            Self::Check => chore("check", Vec::new(), &[], &[]),
            Self::Export { words, level, check, from } => {
                chore("export", words, &[("check", check)], &[("level", level), ("from", from)])
            }
            Self::Debt { dir, json, strict } => chore("debt", vec![dir], &[("json", json), ("strict", strict)], &[]),
            Self::Map { dir, write } => chore("map", vec![dir], &[("write", write)], &[]),
            Self::Rules { level, subagent } => ask::rules(level.as_deref(), subagent),
            Self::Default { level } => ask::default(level.as_deref()),
            Self::Mcp => mcp::serve(),
            Self::Hook { harness, event, .. } => {
                hook::run(&[harness, event], &stdio::payload());
                Ok(())
            }
            Self::Statusline { harness } => ask::status_line(&harness),
            Self::Gate => ask::gate(),
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "ponytail", &mut script);
                stdio::print(&String::from_utf8(script)?)
            }
        }
    }
}
