//! The commands that put one question to the component and print its answer.

use crate::drive::drive;
use crate::roots::Roots;
use crate::sandbox::{Sandbox, rules::Report};
use crate::stdin;
use anyhow::{Error, Result, ensure};

pub fn rules(level: Option<&str>, subagent: bool) -> Result<()> {
    let mut sandbox = Sandbox::new()?;
    let rules = sandbox.rules()?;
    report(drive(&Roots::new(""), |context| rules.call_render(sandbox.fueled(), context, level, subagent))?)
}

pub fn default(level: Option<&str>) -> Result<()> {
    let mut sandbox = Sandbox::new()?;
    let rules = sandbox.rules()?;
    report(drive(&Roots::new(""), |context| rules.call_default_level(sandbox.fueled(), context, level))?)
}

pub fn status_line(harness: &str) -> Result<()> {
    let mut sandbox = Sandbox::new()?;
    let (hook, payload) = (sandbox.hook()?, stdin::payload());
    let color = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let badge = drive(&Roots::new(harness), |context| {
        hook.call_status_line(sandbox.fueled(), context, harness, &payload, color)
    })?;
    print(&badge.map_err(Error::msg)?)
}

pub fn gate() -> Result<()> {
    let mut sandbox = Sandbox::new()?;
    print(&sandbox.gate()?.call_filter_document(sandbox.fueled(), &stdin::document())?.map_err(Error::msg)?)
}

fn report(Report { text, problems }: Report) -> Result<()> {
    print(&text)?;
    ensure!(problems.is_empty(), problems.join("\nponytail: "));
    Ok(())
}

/// A reader that has gone is no error, but a full disk is.
pub fn print(text: &str) -> Result<()> {
    use std::io::{ErrorKind, Write, stdout};
    let line = if text.is_empty() { String::new() } else { format!("{text}\n") };
    match stdout().write_all(line.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => Err(Error::new(error).context("standard output")),
        _ => Ok(()),
    }
}
