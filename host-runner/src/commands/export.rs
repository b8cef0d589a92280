//! `ponytail export`.

use crate::atomic::Kind;
use crate::drive::drive;
use crate::plugin::layout::{self, Entry};
use crate::roots::{Roots, is_plain};
use crate::sandbox::Sandbox;
use anyhow::{Context, Error, Result, ensure};
use std::path::Path;

pub fn run(target: &str, folder: &Path, level: Option<&str>, check: bool) -> Result<()> {
    // Every file is planned before any is written, so that a refusal changes nothing.
    let entries = if target == "plugin" { plugin(folder, level)? } else { rule_files(target, folder, level)? };
    let mut stale = Vec::new();
    for entry in entries {
        let path = folder.join(&entry.path);
        if layout::read(&path)?.as_ref() == Some(&entry.bytes) {
            say!("{} is up to date", path.display());
        } else if check {
            stale.push(path.display().to_string());
        } else {
            entry.write(folder)?;
            say!("Wrote {}", path.display());
        }
    }
    ensure!(stale.is_empty(), "missing or out of date: {}; run this again without --check", stale.join(", "));
    Ok(())
}

fn rule_files(target: &str, folder: &Path, level: Option<&str>) -> Result<Vec<Entry>> {
    let mut sandbox = Sandbox::new()?;
    let setup = sandbox.setup()?;
    let files = drive(&Roots::new(""), |context| {
        setup.call_rule_files(sandbox.fueled(), context, &folder.to_string_lossy(), target, level)
    })?;
    let mut entries = Vec::new();
    for file in files.map_err(Error::msg)? {
        ensure!(file.path.iter().all(|name| is_plain(name)), "the component may not write {:?}", file.path);
        let path = file.path.join("/");
        let merged = setup.call_merge(sandbox.fueled(), &file, layout::read(&folder.join(&path))?.as_deref())?;
        let bytes = merged.map_err(Error::msg).with_context(|| folder.join(&path).display().to_string())?;
        entries.push(Entry { path, bytes, kind: Kind::Precious });
    }
    Ok(entries)
}

fn plugin(folder: &Path, level: Option<&str>) -> Result<Vec<Entry>> {
    /// JSON and binaries cannot say who wrote them, so this file lists them. It is written first.
    const RECEIPT: &str = ".ponytail-export";
    ensure!(
        level.is_none(),
        "a plugin holds every level; set defaultMode in the project's .ponytail/config.json instead"
    );
    let mut entries = layout::marketplace(folder)?;
    let receipt = String::from_utf8(layout::read(&folder.join(RECEIPT))?.unwrap_or_default())?;
    for entry in &entries {
        let path = folder.join(&entry.path);
        let is_ours = receipt.lines().any(|line| line == entry.path);
        ensure!(is_ours || !path.exists(), "{}: ponytail did not write this file; move it away first", path.display());
    }
    let bytes = entries.iter().flat_map(|entry| [&entry.path, "\n"]).collect::<String>().into();
    entries.insert(0, Entry { path: RECEIPT.into(), bytes, kind: Kind::Plain });
    Ok(entries)
}
