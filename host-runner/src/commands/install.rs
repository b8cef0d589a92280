//! `ponytail install` and `uninstall`. Only a harness's own commands touch its settings.

use crate::cli::Targets;
use crate::plugin::harness::{self, Harness, Plugin, Route};
use crate::plugin::{layout, program};
use anyhow::{Context, Result, bail, ensure};
use std::fs;

pub fn install(targets: &Targets) -> Result<()> {
    let found = |harness: &Harness| harness.program().is_ok();
    each(&choose(targets, "Install into", found)?, |harness| match &harness.route {
        Route::Plugin(plugin) => add(harness, plugin, targets.dry_run),
        Route::Package { add, package, .. } => {
            say!("{} installs its own plugins. Run:\n  {add}\nwhere PACKAGE is {package}.", harness.title);
            Ok(())
        }
    })
}

pub fn uninstall(targets: &Targets) -> Result<()> {
    let installed = |harness: &Harness| harness.folder().is_ok_and(|folder| folder.exists());
    each(&choose(targets, "Remove from", installed)?, |harness| match &harness.route {
        Route::Plugin(plugin) => remove(harness, plugin, targets.dry_run),
        Route::Package { remove, .. } => {
            say!("{} removes its own plugins:\n  {remove}", harness.title);
            Ok(())
        }
    })
}

/// One harness's failure does not stop the others.
fn each(harnesses: &[&Harness], work: impl Fn(&Harness) -> Result<()>) -> Result<()> {
    let failures: Vec<_> =
        harnesses.iter().filter_map(|harness| Some(format!("{}: {:#}", harness.title, work(harness).err()?))).collect();
    ensure!(failures.is_empty(), failures.join("\nponytail: "));
    Ok(())
}

fn choose(targets: &Targets, verb: &str, applies: impl Fn(&Harness) -> bool) -> Result<Vec<&'static Harness>> {
    if !targets.names.is_empty() {
        return Ok(harness::ALL
            .iter()
            .filter(|harness| targets.names.iter().any(|name| name == harness.name))
            .collect());
    }
    let found: Vec<_> = harness::ALL.iter().filter(|harness| applies(harness)).collect();
    let names = |list: &[&Harness]| list.iter().map(|harness| harness.name).collect::<Vec<_>>().join(", ");
    ensure!(!found.is_empty(), "found no harness; name one of {}", names(&harness::ALL.each_ref()));
    say!("Found: {}", names(&found));
    if targets.dry_run {
        return Ok(found);
    }
    let mut chosen = Vec::new();
    for harness in found {
        eprint!("{verb} {}? [Y/n] ", harness.title);
        let mut answer = String::new();
        ensure!(
            std::io::stdin().read_line(&mut answer)? > 0,
            "no answer, so nothing was changed; name the harness as an argument"
        );
        if ["", "y", "yes"].contains(&answer.trim().to_lowercase().as_str()) {
            chosen.push(harness);
        }
    }
    Ok(chosen)
}

/// Each file is replaced whole and the binary goes first, so an earlier install works at every moment.
fn add(harness: &Harness, plugin: &Plugin, dry_run: bool) -> Result<()> {
    let (program, folder) = (harness.program()?, harness.folder()?);
    for entry in layout::plugin(plugin, &folder)? {
        let path = folder.join(&entry.path);
        if dry_run {
            say!("Would write {}", path.display());
        } else if layout::read(&path)?.as_ref() != Some(&entry.bytes) {
            entry.write(&folder)?;
        }
    }
    for step in plugin.register {
        match program::run(&program, step, &folder, dry_run) {
            // Copilot and Gemini fail a step that an earlier install has done.
            Err(error) if !error.to_string().contains(" already ") => return Err(error),
            _ => {}
        }
    }
    if !dry_run {
        say!("Installed into {}, from {}\n  {}", harness.title, folder.display(), plugin.next_step);
    }
    Ok(())
}

fn remove(harness: &Harness, plugin: &Plugin, dry_run: bool) -> Result<()> {
    let folder = harness.folder()?;
    if !folder.exists() {
        say!("ponytail is not installed in {}", harness.title);
        return Ok(());
    }
    let program = harness.program().with_context(|| format!("{} was left in place", folder.display()))?;
    let failures: Vec<_> =
        plugin.unregister.iter().filter_map(|step| program::run(&program, step, &folder, dry_run).err()).collect();
    // A step also fails when there is nothing left for it to undo.
    if let Some(error) = failures.first()
        && program::enabled_plugins(&program, plugin)?.iter().any(|id| id == plugin.id)
    {
        bail!("{error:#}");
    }
    if dry_run {
        say!("Would remove {}", folder.display());
    } else {
        fs::remove_dir_all(&folder).with_context(|| folder.display().to_string())?;
        say!("Removed from {}. If your status line runs ponytail, remove that too.", harness.title);
    }
    Ok(())
}
