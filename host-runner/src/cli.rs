//! The command line.

use crate::commands::{ask, doctor, export, hook, install};
use crate::plugin::harness;
use anyhow::Result;
use clap::builder::PossibleValuesParser;
use clap::{Args, CommandFactory, Parser};
use std::path::PathBuf;

/// Lazy senior engineer rules and a context gate for coding agents
#[derive(Parser)]
#[command(name = "ponytail", version, after_help = "Start with `ponytail install`, then check with `ponytail doctor`.")]
pub enum Command {
    /// Add ponytail to harnesses, or upgrade it there
    Install(Targets),
    /// Remove ponytail from harnesses
    Uninstall(Targets),
    /// Show the settings in force and check each harness
    Doctor {
        /// Print JSON
        #[arg(long)]
        json: bool,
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
    /// Write the rules into a project, for harnesses that only read files
    Export {
        /// agents, cline, copilot, cursor, devin, grok, kiro, windsurf, skills or plugin
        target: String,
        /// The project's folder, or the plugin's
        #[arg(default_value = ".")]
        dir: PathBuf,
        /// lite, full or ultra [default: the project's defaultMode, else full]
        #[arg(long)]
        level: Option<String>,
        /// Write nothing, and fail if a file is out of date
        #[arg(long)]
        check: bool,
    },
    /// Answer a harness's event: its payload on stdin, its JSON on stdout. Always exits 0
    Hook {
        /// claude, codex, copilot, gemini or qoder
        harness: String,
        /// session-start, prompt, subagent-start or compact
        event: String,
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

#[derive(Args)]
pub struct Targets {
    /// With none, lists those found and asks
    #[arg(value_name = "HARNESS", value_parser = PossibleValuesParser::new(harness::ALL.iter().map(|harness| harness.name)))]
    pub names: Vec<String>,
    /// Say what would be done, and do nothing
    #[arg(long)]
    pub dry_run: bool,
}

impl Command {
    pub fn run(self) -> Result<()> {
        match self {
            Self::Install(targets) => install::install(&targets)?,
            Self::Uninstall(targets) => install::uninstall(&targets)?,
            Self::Doctor { json } => doctor::run(json)?,
            Self::Rules { level, subagent } => ask::rules(level.as_deref(), subagent)?,
            Self::Default { level } => ask::default(level.as_deref())?,
            Self::Export { target, dir, level, check } => export::run(&target, &dir, level.as_deref(), check)?,
            Self::Hook { harness, event } => hook::run(&harness, &event),
            Self::Statusline { harness } => ask::status_line(&harness)?,
            Self::Gate => ask::gate()?,
            Self::Completions { shell } => {
                let mut script = Vec::new();
                clap_complete::generate(shell, &mut Self::command(), "ponytail", &mut script);
                say!("{}", String::from_utf8(script)?);
            }
        }
        Ok(())
    }
}
