//! `ponytail export plugin`: one marketplace for a team on mixed systems.
//!
//! Its hooks start a script, which picks the runner for the platform, else the JS host. An export on another
//! platform adds that platform's runner.

use crate::files::{Machine, Result};
use crate::harness::{Harness, Launch};
use crate::setup::layout::{self, Content, Entry};
use crate::setup::package;
use crate::text::path;

/// JSON and binaries cannot say who wrote them, so this file lists them. It is written first.
const RECEIPT: &str = ".ponytail-export";
const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn entries(machine: &Machine, folder: &str, from: Option<&str>) -> Result<Vec<Entry>> {
    let script = |path: &str, text: &str| Entry {
        path: path.into(),
        content: Content::Script(text.replace("VERSION", VERSION)),
    };
    let ending = if machine.is_windows() { ".exe" } else { "" };
    let mut entries = vec![
        Entry::copy(
            &format!("bin/{VERSION}-{}/ponytail{ending}", machine.system.platform),
            machine.system.program.clone(),
        ),
        script("bin/ponytail", include_str!("launcher.sh")),
        script("bin/ponytail.cmd", &include_str!("launcher.cmd").replace('\n', "\r\n")),
        // A checkout that changed line endings would break the scripts.
        Entry::text("bin/.gitattributes", "* -text\n".into()),
    ];
    match package::js(machine, from, false) {
        Ok(files) => entries.extend(
            files.into_iter().filter(is_for_hooks).map(|file| Entry { path: format!("js/{}", file.path), ..file }),
        ),
        Err(why) if from.is_none() => {
            machine.warn(format!("Note: the plugin will work only where it has a runner, as {why}."))
        }
        Err(why) => return Err(why),
    }
    for name in ["claude", "codex", "copilot"] {
        for entry in layout::texts(&Harness::named(name)?.plugin.files, &Launch { folder: None, windows: false }) {
            if entries.iter().all(|other| other.path != entry.path) {
                entries.push(entry);
            }
        }
    }

    let receipt = machine.text(&path::join(folder, RECEIPT));
    let is_theirs = |entry: &&Entry| {
        !receipt.lines().any(|line| line == entry.path) && machine.exists(&path::join(folder, &entry.path))
    };
    if let Some(entry) = entries.iter().find(is_theirs) {
        return Err(format!(
            "{}: ponytail did not write this file; move it away first",
            path::join(folder, &entry.path)
        ));
    }
    let mut paths: Vec<_> = entries.iter().map(|entry| entry.path.as_str()).chain(receipt.lines()).collect();
    paths.sort_unstable();
    paths.dedup();
    entries.insert(0, Entry::text(RECEIPT, paths.join("\n") + "\n"));
    Ok(entries)
}

fn is_for_hooks(file: &Entry) -> bool {
    file.path.contains(".core") && file.path.ends_with(".wasm")
        || ["package.json", package::BUNDLE, "adapters/js/dist/launcher.js", "adapters/js/dist/cli.js"]
            .contains(&file.path.as_str())
}
