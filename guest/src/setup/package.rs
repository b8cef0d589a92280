//! Finds our JS and Python package, in an npm install or a checkout.

use super::layout::Entry;
use crate::files::{Machine, Result};
use crate::text::{jsonc, path};
use crate::wit::chores::Process;

const NAME: &str = "ponytail-wasm";
/// The build writes the component's digest into it.
pub const BUNDLE: &str = "adapters/js/dist/core.js";

fn find(machine: &Machine, from: Option<&str>) -> Result<String> {
    let is_it = |folder: &String| {
        let manifest = jsonc::parse(&machine.text(&path::join(folder, "package.json"))).unwrap_or_default();
        manifest.get("name").is_some_and(|name| name == NAME) && machine.exists(&path::join(folder, "wit"))
    };
    if let Some(from) = from {
        return Some(machine.absolute(from))
            .filter(is_it)
            .ok_or(format!("{from} is not the folder of the {NAME} package, or a checkout"));
    }
    // A checkout is above its build, and npm puts the package beside or above that of the runner. An installed plugin
    // is not looked in, nor anything further up, where another user could have put a package.
    let program = &machine.system.program;
    let real = machine.status(program).and_then(|status| status.real.as_deref()).unwrap_or(program);
    let places = |folder: &str| match path::split(folder) {
        Some((_, "node_modules")) => Some(path::join(folder, NAME)),
        Some((above, "target")) => Some(above.into()),
        _ => None,
    };
    let launcher = machine.variable("PONYTAIL_PACKAGE");
    launcher.into_iter().chain(path::ancestors(real).filter_map(places)).find(is_it).ok_or(format!(
        "this needs the {NAME} package, and there is none beside {program}. Pass --from and the path of a checkout, or run `npx {NAME} install`"
    ))
}

fn copies(machine: &Machine, package: &str, from: &str, to: &str) -> Vec<Entry> {
    let folder = path::join(package, from);
    machine.tree(&folder).iter().map(|file| Entry::copy(&format!("{to}/{file}"), path::join(&folder, file))).collect()
}

pub fn js(machine: &Machine, from: Option<&str>, dry_run: bool) -> Result<Vec<Entry>> {
    let package = find(machine, from)?;
    let at = |below: &str| path::join(&package, below);
    let is_built = || machine.text(&at(BUNDLE)).contains(&machine.system.digest);
    if !is_built() && machine.exists(&at("scripts/build-js.js")) {
        machine.warn(format!(
            "{} the package in {package} with `npm ci`",
            if dry_run { "Would build" } else { "Building" }
        ));
        if !dry_run {
            let npm = Process::new(&machine.which("npm")?, &["ci", "--no-audit", "--no-fund"]);
            machine.run(&Process { folder: Some(package.clone()), seconds: 600, ..npm })?;
        }
    }
    if !dry_run && !is_built() {
        return Err(format!(
            "the package in {package} is of another version than this program; use the program that comes with it"
        ));
    }
    let folders =
        ["skills", "adapters/js/generated", "adapters/js/dist"].map(|folder| copies(machine, &package, folder, folder));
    let files = ["ponytail.wasm", "adapters/js/cordis.patch.yml"].map(|file| Entry::copy(file, at(file)));
    // A package manager would run the script that builds it, and fetch what that needs.
    let mut manifest = jsonc::parse(&machine.text(&at("package.json")))?;
    manifest.retain(|key, _| !["scripts", "devDependencies", "optionalDependencies", "bin"].contains(&key.as_str()));
    let manifest = Entry::text("package.json", format!("{:#}\n", serde_json::Value::Object(manifest)));
    // Some harnesses offer the model every skill that they find, and this one would be a second copy.
    Ok(folders
        .into_iter()
        .flatten()
        .filter(|entry| !entry.path.starts_with("skills/ponytail/"))
        .chain(files)
        .chain([manifest])
        .collect())
}

pub fn python(machine: &Machine, from: Option<&str>) -> Result<Vec<Entry>> {
    let package = find(machine, from)?;
    let component = Entry::copy("ponytail_wasm/ponytail.wasm", path::join(&package, "ponytail.wasm"));
    let folders = [("skills", "ponytail_wasm/skills"), ("adapters/python/ponytail_wasm", "ponytail_wasm")];
    Ok([component]
        .into_iter()
        .chain(folders.into_iter().flat_map(|(from, to)| copies(machine, &package, from, to)))
        .collect())
}
