//! Runs a harness's own plugin commands.

use super::harness::Plugin;
use anyhow::{Context, Result, ensure};
use serde_json::Value;
use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;

/// Returns what it printed, on stdout if anything and else on stderr.
pub fn run(program: &Path, step: &str, folder: &Path, dry_run: bool) -> Result<String> {
    let shown = format!("{} {}", program.display(), step.replace("DIR", &folder.to_string_lossy()));
    if dry_run {
        say!("Would run {shown}");
        return Ok(String::new());
    }
    let arguments = step.split(' ').map(|word| if word == "DIR" { folder.as_os_str() } else { OsStr::new(word) });
    let output = Command::new(program).args(arguments).output().with_context(|| format!("cannot run `{shown}`"))?;
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).trim().to_owned());
    ensure!(output.status.success(), "`{shown}` failed ({}):\n{}", output.status, [stdout, stderr].join("\n").trim());
    Ok(if stdout.is_empty() { stderr } else { stdout })
}

/// As `NAME@MARKETPLACE`, or `NAME` where there is no marketplace.
pub fn enabled_plugins(program: &Path, plugin: &Plugin) -> Result<Vec<String>> {
    let listing = run(program, plugin.list, Path::new(""), false)?;
    let listing: Value = serde_json::from_str(&listing)
        .with_context(|| format!("`{} {}` printed no JSON", program.display(), plugin.list))?;
    let id = |entry: &Value| {
        let text = |key: &str| entry[key].as_str().filter(|text| !text.is_empty());
        let whole = text("pluginId").or(text("id")).filter(|id| id.contains('@')).map(Into::into);
        whole.or_else(|| {
            Some([Some(text("name")?), text("marketplace")].into_iter().flatten().collect::<Vec<_>>().join("@"))
        })
    };
    let entries = listing.get("installed").unwrap_or(&listing).as_array().into_iter().flatten();
    Ok(entries.filter(|entry| entry["enabled"] != false && entry["isActive"] != false).filter_map(id).collect())
}
