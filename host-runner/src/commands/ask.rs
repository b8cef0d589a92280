//! The commands that put one question to the component and print its answer.

use super::hook::receive;
use crate::drive::drive;
use crate::roots::Roots;
use crate::sandbox::{Sandbox, rules::Report};
use crate::stdio::{self, print};
use anyhow::{Error, Result, ensure};

pub fn rules(level: Option<&str>, subagent: bool) -> Result<()> {
    let mut sandbox = Sandbox::new()?;
    let rules = sandbox.rules()?;
    report(drive(&Roots::new(None), |context| Ok(rules.call_render(sandbox.timed(), context, level, subagent)?))?)
}

pub fn default(level: Option<&str>) -> Result<()> {
    let mut sandbox = Sandbox::new()?;
    let rules = sandbox.rules()?;
    report(drive(&Roots::new(None), |context| Ok(rules.call_default_level(sandbox.timed(), context, level)?))?)
}

pub fn status_line(harness: &str) -> Result<()> {
    let mut sandbox = Sandbox::new()?;
    let (hook, observe, payload) = (sandbox.hook()?, sandbox.observe()?, stdio::payload());
    let roots = Roots::new(receive(&mut sandbox, &observe, &[harness.into()], "")?.folder.as_deref());
    let color = std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty());
    let badge =
        drive(&roots, |context| Ok(hook.call_status_line(sandbox.timed(), context, harness, &payload, color)?))?;
    print(&badge.map_err(Error::msg)?)
}

pub fn gate() -> Result<()> {
    let mut sandbox = Sandbox::new()?;
    print(&sandbox.gate()?.call_filter_document(sandbox.timed(), &stdio::document())?.map_err(Error::msg)?)
}

fn report(Report { text, problems }: Report) -> Result<()> {
    print(&text)?;
    ensure!(problems.is_empty(), problems.join("\nponytail: "));
    Ok(())
}
