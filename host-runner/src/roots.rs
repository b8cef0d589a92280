//! The four folders that the component may name files in, and what it may do in each.

use crate::atomic::{self, Kind};
use crate::folders::{Folders, up_to_repository};
use crate::sandbox::files::{Contents, File, Location, Prune, Root, Write};
use anyhow::{Result, ensure};
use std::cell::OnceCell;
use std::io::{self, ErrorKind, Read};
use std::path::{self, Component, Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, thread};

const MOST_READ: u64 = 256 * 1024 + 1;
const NO_FOLDER: &str = "its folder is unknown; is HOME set?";

const MOST_PROJECTS: usize = 8;

pub struct Roots {
    pub config: Option<PathBuf>,
    pub state: Option<PathBuf>,
    pub harness: Option<PathBuf>,
    pub projects: OnceCell<Vec<Project>>,
}

pub struct Project {
    /// The folder above it has no links in its path, so that we can tell whether a link leaves.
    folder: PathBuf,
    /// It is above the session's folder, where the user has not chosen to work.
    is_above: bool,
}

impl Roots {
    pub fn new(harness: Option<&str>) -> Self {
        let folders = Folders::new();
        Self {
            config: folders.config(),
            state: folders.state(),
            harness: harness.map(Into::into),
            projects: OnceCell::new(),
        }
    }

    /// An error is a request that no honest component makes.
    fn path(&self, Location { root, name }: &Location, writing: bool) -> Result<Option<PathBuf>> {
        let (folder, allowed) = match root {
            Root::Config => (&self.config, true),
            Root::State => (&self.state, true),
            Root::Project => (&None, !writing),
            Root::Harness => (&self.harness, name.starts_with(".ponytail-") || !writing && name == "settings.json"),
        };
        ensure!(allowed && is_plain(name), "the component may not use {name:?} in {root:?}");
        Ok(folder.as_ref().map(|folder| folder.join(name)))
    }

    /// One file or, in the project root, one for each `.ponytail`.
    pub fn read(&self, location: &Location, start: Option<&str>) -> Result<Vec<File>> {
        let file = |path: Option<PathBuf>, project| {
            let (contents, age_days) = match path.as_ref().map(|path| contents(path, project)) {
                Some(Ok(found)) => found,
                Some(Err(error)) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                    (Contents::Unreadable(error.to_string()), 0)
                }
                None if location.root == Root::Harness => (Contents::Unreadable(NO_FOLDER.into()), 0),
                _ => (Contents::Absent, 0),
            };
            let path = path.map_or_else(|| location.name.clone(), |path| path.display().to_string());
            File { location: location.clone(), path, contents, age_days, write_error: None }
        };
        let path = self.path(location, false)?;
        let projects =
            (location.root == Root::Project).then(|| self.projects.get_or_init(|| find_projects(start.unwrap_or("."))));
        Ok(match projects.filter(|projects| !projects.is_empty()) {
            Some(projects) => projects.iter().map(|it| file(Some(it.folder.join(&location.name)), Some(it))).collect(),
            None => vec![file(path, None)],
        })
    }

    pub fn write(&self, Write { location, text }: &Write) -> Result<io::Result<()>> {
        let kind = if location.root == Root::Config { Kind::Precious } else { Kind::Plain };
        Ok(match (self.path(location, true)?, text) {
            (None, _) => Err(io::Error::other(NO_FOLDER)),
            (Some(path), Some(text)) => atomic::replace(&path, text.as_bytes(), kind),
            (Some(path), None) => fs::remove_file(path)
                .or_else(|error| if error.kind() == ErrorKind::NotFound { Ok(()) } else { Err(error) }),
        })
    }

    /// Keeps other runners from writing until the file is dropped. Going on without it beats hanging.
    pub fn lock(&self) -> Option<fs::File> {
        let folder = self.state.as_ref()?;
        let open = || fs::File::options().append(true).read(true).create(true).open(folder.join("lock"));
        let file = open().or_else(|_| fs::create_dir_all(folder).and_then(|()| open())).ok()?;
        let deadline = Instant::now() + Duration::from_secs(2);
        while matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock)) && Instant::now() < deadline {
            thread::sleep(Duration::from_millis(1));
        }
        Some(file)
    }

    pub fn prune(&self, old: &Prune) {
        for entry in self.state.iter().flat_map(fs::read_dir).flatten().flatten() {
            if entry.file_name().to_string_lossy().ends_with(&old.suffix)
                && entry
                    .metadata()
                    .and_then(|it| it.modified())
                    .is_ok_and(|time| time.elapsed().is_ok_and(|age| days(age) >= old.days))
            {
                _ = fs::remove_file(entry.path());
            }
        }
    }
}

pub fn is_plain(name: &str) -> bool {
    name.len() <= 200
        && name.bytes().any(|byte| byte != b'.')
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
}

fn find_projects(start: &str) -> Vec<Project> {
    let mut plain = PathBuf::new();
    for part in path::absolute(start).unwrap_or_default().components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    let found = up_to_repository(&plain).filter(|folder| folder.join(".ponytail").is_dir()).take(MOST_PROJECTS);
    found
        .filter_map(|folder| {
            Some(Project { folder: folder.canonicalize().ok()?.join(".ponytail"), is_above: folder != plain })
        })
        .collect()
}

fn contents(path: &Path, project: Option<&Project>) -> io::Result<(Contents, u32)> {
    // Opening a named pipe would wait for ever.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if let Some(Project { folder, is_above }) = project {
        if *is_above && [&metadata, &fs::symlink_metadata(folder)?].into_iter().any(is_anothers) {
            return Err(io::Error::other("another user owns it, so it is ignored"));
        } else if !path.canonicalize()?.starts_with(folder) {
            return Err(io::Error::other("it is a link that leaves .ponytail"));
        }
    }
    let mut bytes = Vec::with_capacity(metadata.len().min(MOST_READ) as usize + 1);
    fs::File::open(path)?.take(MOST_READ).read_to_end(&mut bytes)?;
    // A time in the future is from a clock that was wrong. Counting it as old gets the file written again.
    let age = metadata.modified().map(|time| time.elapsed().unwrap_or_else(|ahead| ahead.duration()));
    Ok((Contents::Bytes(bytes), age.map_or(0, days)))
}

#[cfg(unix)]
fn is_anothers(metadata: &fs::Metadata) -> bool {
    std::os::unix::fs::MetadataExt::uid(metadata) != rustix::process::geteuid().as_raw()
}

#[cfg(not(unix))]
fn is_anothers(_: &fs::Metadata) -> bool {
    false
}

fn days(age: Duration) -> u32 {
    (age.as_secs() / 86_400) as u32
}
