//! The files of a plugin's folder.

use super::package;
use crate::files::{Machine, Result};
use crate::harness::{Files, Launch, Site};
use crate::rules::skills;
use crate::text::path;

pub struct Entry {
    pub path: String,
    pub content: Content,
}

pub enum Content {
    Bytes(Vec<u8>),
    Script(String),
    CopyOf(String),
}

impl Entry {
    pub fn text(path: &str, text: String) -> Self {
        Self { path: path.into(), content: Content::Bytes(text.into()) }
    }

    pub fn copy(path: &str, from: String) -> Self {
        Self { path: path.into(), content: Content::CopyOf(from) }
    }

    /// A file that people write in too, as `change` leaves it.
    pub fn edited(
        machine: &Machine,
        folder: &str,
        path: &str,
        change: impl Fn(&str) -> Result<String>,
    ) -> Result<Self> {
        Ok(Self { path: path.into(), content: Content::Bytes(machine.edited(&path::join(folder, path), &change)?.1) })
    }

    pub fn is_in(&self, machine: &Machine, folder: &str) -> bool {
        let path = path::join(folder, &self.path);
        match &self.content {
            Content::Bytes(bytes) => machine.read(&path) == Ok(Some(bytes)),
            Content::Script(text) => machine.read(&path) == Ok(Some(text.as_bytes())),
            Content::CopyOf(from) => machine.same(from, &path),
        }
    }

    pub fn write(&self, machine: &Machine, folder: &str) -> Result {
        let path = path::join(folder, &self.path);
        match &self.content {
            Content::Bytes(bytes) => machine.write(&path, bytes, false),
            Content::Script(text) => machine.write(&path, text.as_bytes(), true),
            Content::CopyOf(from) => machine.copy(from, &path),
        }
    }
}

/// The skills and the manifests.
pub fn texts(files: &Files, launch: &Launch) -> Vec<Entry> {
    let Files::Manifests(manifests) = files else { return Vec::new() };
    let skills = skills::companions()
        .into_iter()
        .map(|skill| Entry::text(&format!("skills/{}/SKILL.md", skill.name), skill.text));
    skills.chain(manifests(launch).into_iter().map(|(path, text)| Entry::text(path, text))).collect()
}

/// The runner comes first, so that no manifest ever names a command that it lacks.
pub fn plugin(site: &Site, from: Option<&str>) -> Result<Vec<Entry>> {
    let (files, launch) = (&site.harness.plugin.files, site.launch());
    let runner = Entry::copy(launch.binary(), site.machine.system.program.clone());
    match files {
        Files::Runner | Files::Manifests(_) => Ok([runner].into_iter().chain(texts(files, &launch)).collect()),
        Files::JsPackage => package::js(site.machine, from, site.dry_run),
        Files::PythonPackage => package::python(site.machine, from),
    }
}
