//! `ponytail doctor`.

use crate::drive::drive;
use crate::folders::up_to_repository;
use crate::plugin::checkup::{Checkup, Problem};
use crate::plugin::harness;
use crate::roots::Roots;
use crate::sandbox::{Sandbox, setup::Inspection};
use anyhow::{Result, ensure};
use serde_json::{Map, json};
use std::{env, fs, thread};

const VERSION: &str = env!("CARGO_PKG_VERSION");
const DIGEST: &str = env!("COMPONENT_DIGEST");

pub fn run(as_json: bool) -> Result<()> {
    let mut sandbox = Sandbox::new()?;
    let setup = sandbox.setup()?;
    let inspection = drive(&Roots::new(""), |context| setup.call_inspect(sandbox.fueled(), context))?;
    // Some harnesses take seconds to list their plugins.
    let checkups: Vec<_> = thread::scope(|scope| {
        let running = harness::ALL.each_ref().map(|harness| scope.spawn(|| Checkup::of(harness)));
        running.into_iter().flat_map(|checkup| checkup.join()).collect()
    });

    let mut problems: Vec<_> =
        inspection.problems.iter().map(|problem| Problem::new(&problem.message, &problem.fix)).collect();
    problems.extend(checkups.iter().flat_map(|checkup| checkup.problems.clone()));
    if checkups.iter().any(|checkup| checkup.installed == Some(true) || checkup.last_ran.is_some()) {
        for path in up_to_repository(&env::current_dir()?)
            .flat_map(|folder| ["AGENTS.md", ".github/copilot-instructions.md"].map(|name| folder.join(name)))
        {
            if path.is_file() && setup.call_holds_rules(sandbox.fueled(), &fs::read(&path).unwrap_or_default())? {
                let message =
                    format!("{} has the exported rules, so with the plugin they arrive twice", path.display());
                problems.push(Problem::new(message, "Remove the ponytail block from it, or set defaultMode to off in this project's .ponytail/config.json."));
            }
        }
    }

    if as_json {
        let settings: Map<_, _> = inspection
            .settings
            .iter()
            .map(|row| (row.key.clone(), json!({ "value": row.value, "source": row.source })))
            .collect();
        let bytes: Map<_, _> = inspection.sizes.iter().map(|(level, bytes)| (level.clone(), json!(bytes))).collect();
        let component = json!({ "version": VERSION, "digest": DIGEST, "imports": sandbox.imports() });
        say!(
            "{:#}",
            json!({ "component": component, "settings": settings, "injectedBytes": bytes, "harnesses": checkups, "problems": problems })
        );
    } else {
        show(&sandbox.imports(), &inspection, &checkups, &problems);
    }
    ensure!(problems.is_empty(), "found {} problem{}", problems.len(), if problems.len() == 1 { "" } else { "s" });
    Ok(())
}

fn show(imports: &[String], inspection: &Inspection, checkups: &[Checkup], problems: &[Problem]) {
    say!("Component\n  {:<16}{VERSION}\n  {:<16}{DIGEST}", "version", "digest");
    say!("  {:<16}{}", "imports", imports.join(&format!("\n{:18}", "")));
    say!("  {:<16}(every import traps in this runner)\n\nSettings", "");
    for setting in &inspection.settings {
        say!("  {:<16}{} ({})", setting.key, setting.value, setting.source);
    }
    let sizes: Vec<_> = inspection.sizes.iter().map(|(level, bytes)| format!("{level} {bytes}")).collect();
    say!("  {:<16}{}\n\nHarnesses", "bytes injected", sizes.join(", "));
    for checkup in checkups {
        say!("  {:<16}{checkup}", checkup.name);
    }
    say!("\n{}", if problems.is_empty() { "No problems." } else { "Problems" });
    for Problem { message, fix } in problems {
        say!("  {message}\n    Fix: {fix}");
    }
}
