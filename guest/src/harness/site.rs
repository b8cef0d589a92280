//! One harness on this machine, as its record's steps see it.

use super::{Harness, Launch, Listed};
use crate::files::{Machine, Result};
use crate::text::{jsonc, path};
use crate::wit::chores::Process;
use crate::wit::setup::Problem;
use serde_json::Value;

pub struct Site<'a> {
    pub machine: &'a Machine<'a>,
    pub harness: &'static Harness,
    /// Where our plugin for it goes.
    pub folder: String,
    /// The folder of its settings.
    pub profile: String,
    /// Say what would change, and change nothing.
    pub dry_run: bool,
}

impl<'a> Site<'a> {
    pub fn new(machine: &'a Machine<'a>, harness: &'static Harness, dry_run: bool) -> Result<Self> {
        let data = machine.system.data.as_ref().ok_or("there is no data folder; set HOME or XDG_DATA_HOME")?;
        let (variable, below) = harness.profile;
        let chosen = |name: &str| Some(machine.absolute(&machine.variable(name)?));
        let profile = match (variable, below.strip_prefix(".config/")) {
            ("", _) => None,
            // These two stand for the folder above the harness's own.
            ("XDG_CONFIG_HOME", Some(name)) => chosen(variable).map(|folder| path::join(&folder, name)),
            (_, _) if variable.ends_with("_CLI_HOME") => chosen(variable).map(|folder| path::join(&folder, below)),
            (_, _) => chosen(variable),
        };
        let profile = profile.unwrap_or_else(|| path::join(machine.system.home.as_deref().unwrap_or(data), below));
        Ok(Self { machine, harness, folder: path::join(data, &format!("plugins/{}", harness.name)), profile, dry_run })
    }

    pub fn launch(&self) -> Launch {
        Launch { folder: Some(self.folder.clone()), windows: self.machine.is_windows() }
    }

    pub fn at(&self, below: &str) -> String {
        path::join(&self.profile, below)
    }

    /// The harness's program with these words, where `DIR` is the plugin's folder.
    pub fn process(&self, words: &str) -> Result<Process> {
        let command = self.harness.command;
        let program =
            self.machine.which(command).or_else(|why| if self.dry_run { Ok(command.into()) } else { Err(why) })?;
        let words: Vec<_> = words.split(' ').map(|word| if word == "DIR" { &self.folder } else { word }).collect();
        // Away from the project, whose own settings and plugins a harness would load. Under another profile, it would
        // take the usual one in the home for a project's.
        let home = self.machine.system.home.as_deref().unwrap_or(&self.profile);
        let is_usual = self.profile == path::join(home, self.harness.profile.1);
        let folder = if is_usual { Some(home) } else { path::ancestors(home).last() };
        Ok(Process { folder: folder.map(Into::into), seconds: 25, ..Process::new(&program, &words) })
    }

    /// Runs a command that changes something.
    pub fn apply(&self, process: &Process) -> Result {
        if self.dry_run {
            self.machine.say(format!("Would run {process}"));
            return Ok(());
        }
        self.machine.run(&Process { seconds: 120, ..process.clone() }).map(drop)
    }

    /// Runs a command that only looks.
    pub fn query(&self, words: &str) -> Result<&'a str> {
        self.machine.run(&Process { seconds: 20, ..self.process(words)? })
    }

    pub fn query_json(&self, words: &str) -> Result<Value> {
        let printed = self.query(words)?;
        // A notice may come before it.
        let mut starts =
            printed.split_inclusive('\n').scan(0, |at, line| Some(std::mem::replace(at, *at + line.len())));
        let value = |at: usize| serde_json::Deserializer::from_str(&printed[at..]).into_iter::<Value>().next()?.ok();
        let found = starts.find_map(|at| value(at).filter(|value| value.is_array() || value.is_object()));
        found.ok_or_else(|| format!("`{} {words}` printed no JSON", self.harness.command))
    }

    pub fn plugins(&self, words: &str) -> Result<Vec<Listed>> {
        let listing = self.query_json(words)?;
        Ok(listed(listing.get("installed").or(listing.get("plugins")).unwrap_or(&listing)))
    }

    /// Our plugin if it `is_there`, and the original if `text` names its package.
    pub fn found(&self, is_there: bool, text: &str) -> Vec<Listed> {
        let ids = [(is_there, self.harness.plugin.id), (text.contains(ORIGINAL), ORIGINAL)];
        ids.into_iter()
            .filter(|(found, _)| *found)
            .map(|(_, id)| Listed { id: id.into(), ..Listed::default() })
            .collect()
    }

    /// Whether a settings file at the top of the profile names our folder, whatever the harness then lists.
    pub fn is_named_in_profile(&self) -> bool {
        let ending = format!("ponytail/plugins/{}", self.harness.name);
        let files = ["settings.json", "config.toml", "plugins/known_marketplaces.json"].map(|name| self.at(name));
        let link = self.at(&format!("extensions/ponytail-wasm/.{}-extension-install.json", self.harness.name));
        let names_it =
            |file: &String| self.machine.text(file).replace("\\\\", "/").replace('\\', "/").contains(&ending);
        files.iter().chain([&link]).any(names_it)
    }

    /// Null if the file is missing or broken.
    pub fn json(&self, file: &str) -> Value {
        jsonc::parse(&self.machine.text(file)).map_or(Value::Null, Value::Object)
    }

    /// A problem if the last of these files to have the setting gives it this value.
    pub fn blocked_by(&self, files: &[String], pointer: &str, value: bool) -> Option<Problem> {
        let (file, found) =
            files.iter().rev().find_map(|file| Some((file, self.json(file).pointer(pointer)?.as_bool()?)))?;
        let key = pointer[1..].replace('/', ".");
        (found == value).then(|| {
            Problem::new(format!("{key} is {value} in {file}, so it runs no hook of ours"), "Remove that setting.")
        })
    }

    /// These files in the profile, and then in the project's folder of the same name.
    pub fn settings_files(&self, names: &[&str]) -> Vec<String> {
        let project = self.machine.absolute(self.harness.profile.1);
        [&self.profile, &project].iter().flat_map(|folder| names.iter().map(|name| path::join(folder, name))).collect()
    }

    pub fn write(&self, file: &str, text: &str) -> Result {
        self.edit(file, |_| Ok(text.into()))
    }

    /// Changes a file of the user's, which is removed if nothing is left of it.
    pub fn edit(&self, file: &str, change: impl Fn(&str) -> Result<String>) -> Result {
        let (old, new) = self.machine.edited(file, &change)?;
        if new == old {
            return Ok(());
        } else if new.is_empty() {
            return self.remove(file);
        } else if self.dry_run {
            self.machine.say(format!("Would write {file}"));
            return Ok(());
        }
        self.machine.write(file, &new, false)
    }

    pub fn remove(&self, path: &str) -> Result {
        if self.machine.exists(path) && self.dry_run {
            self.machine.say(format!("Would remove {path}"));
        }
        if self.dry_run { Ok(()) } else { self.machine.remove(path) }
    }

    /// Also takes its folder, if that was all that it held.
    pub fn remove_with_folder(&self, path: &str) -> Result {
        self.remove(path)?;
        if let Some((folder, _)) = path::split(path).filter(|_| !self.dry_run) {
            self.machine.remove_if_empty(folder);
        }
        Ok(())
    }
}

/// The original's npm package.
pub const ORIGINAL: &str = "@dietrichgebert/ponytail";

/// A JSON list of plugins, each as `NAME@MARKETPLACE` or `NAME`.
pub fn listed(entries: &Value) -> Vec<Listed> {
    let listed = |entry: &Value| {
        let text = |key: &str| entry[key].as_str().filter(|text| !text.is_empty());
        let whole = text("pluginId").or(text("id")).filter(|id| id.contains('@')).map(Into::into);
        let parts =
            || Some([Some(text("name")?), text("marketplace")].into_iter().flatten().collect::<Vec<_>>().join("@"));
        let broken = entry["errors"].as_array().is_some_and(|errors| !errors.is_empty());
        let disabled = entry["enabled"] == false || entry["isActive"] == false || broken;
        let copy = text("readFromFolder").or(text("installPath")).map(Into::into);
        Some(Listed { id: whole.or_else(parts)?, disabled, copy })
    };
    entries.as_array().into_iter().flatten().filter_map(listed).collect()
}
