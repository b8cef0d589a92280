//! Oh My Pi.

use super::*;
use crate::files::Result;
use crate::wit::chores::Process;

pub const HARNESS: Harness = Harness {
    name: "omp",
    title: "Oh My Pi",
    command: "omp",
    profile: ("PI_CODING_AGENT_DIR", ".omp/agent"),
    hooks: None,
    plugin: Plugin {
        add: &[Step::Run("plugin install DIR"), Step::Run("plugin enable ponytail-wasm")],
        remove: &[Step::Run("plugin uninstall ponytail-wasm")],
        list: |site| Ok(site::listed(&site.query_json("plugin list --json")?["npm"])),
        remove_other: Some(Step::Run("plugin uninstall ID")),
        obstacles: |_| Vec::new(),
        ..opencode::PLUGIN
    },
    live: Live::traceless(live, &["AGENTS.md"]),
};

fn live(site: &Site, url: &str, scratch: &str) -> Result<Process> {
    let mut process = site.process("--no-session --no-title --model ponytail-doctor/none -p hello -e")?;
    process.arguments.push(pi::provider(site, url, scratch)?);
    Ok(process)
}
