//! The four folders that the component may name files in, and what it may do in each.

use crate::atomic::{self, Kind};
use crate::folders::{Folders, up_to_repository};
use crate::sandbox::files::{Contents, File, Location, Prune, Root, Write};
use anyhow::{Result, ensure};
use std::cell::OnceCell;
use std::io::{self, ErrorKind, Read};
use std::path::{self, Path, PathBuf};
use std::time::{Duration, Instant};
use std::{fs, thread};

const MOST_READ: u64 = 256 * 1024 + 1;
const NO_FOLDER: &str = "its folder is unknown; is HOME set?";

pub struct Roots {
    pub config: Option<PathBuf>,
    pub state: Option<PathBuf>,
    pub harness: Option<PathBuf>,
    pub project: OnceCell<Option<PathBuf>>,
}

impl Roots {
    pub fn new(harness: &str) -> Self {
        let folders = Folders::new();
        Self {
            config: folders.config(),
            state: folders.state(),
            harness: folders.harness(harness),
            project: OnceCell::new(),
        }
    }

    /// An error is a request that no honest component makes.
    fn path(&self, Location { root, name }: &Location, start: Option<&str>, writing: bool) -> Result<Option<PathBuf>> {
        let allowed = match root {
            Root::Config | Root::State => true,
            Root::Project => !writing,
            Root::Harness => name.starts_with(".ponytail-") || !writing && name == "settings.json",
        };
        ensure!(allowed && is_plain(name), "the component may not use {name:?} in {root:?}");
        let folder = match root {
            Root::Config => &self.config,
            Root::State => &self.state,
            Root::Harness => &self.harness,
            Root::Project => self.project.get_or_init(|| find_project(start.unwrap_or("."))),
        };
        Ok(folder.as_ref().map(|folder| folder.join(name)))
    }

    pub fn read(&self, location: Location, start: Option<&str>) -> Result<File> {
        let path = self.path(&location, start, false)?;
        let (contents, age_days) = match path.as_ref().map(|path| contents(path, location.root == Root::Project)) {
            Some(Ok(found)) => found,
            Some(Err(error)) if !matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                (Contents::Unreadable(error.to_string()), 0)
            }
            None if location.root == Root::Harness => (Contents::Unreadable(NO_FOLDER.into()), 0),
            _ => (Contents::Absent, 0),
        };
        let path = path.map_or_else(|| location.name.clone(), |path| path.display().to_string());
        Ok(File { location, path, contents, age_days, write_error: None })
    }

    pub fn write(&self, Write { location, text }: &Write) -> Result<io::Result<()>> {
        let kind = if location.root == Root::Config { Kind::Precious } else { Kind::Plain };
        Ok(match (self.path(location, None, true)?, text) {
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
                && entry.metadata().is_ok_and(|metadata| age_days(&metadata) >= old.days)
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

/// The folder above the result has no links in it, so that `contents` can tell whether a link leaves.
fn find_project(start: &str) -> Option<PathBuf> {
    let start = path::absolute(start).ok()?;
    let folder = up_to_repository(&start).find(|folder| folder.join(".ponytail").is_dir())?;
    Some(folder.canonicalize().ok()?.join(".ponytail"))
}

fn contents(path: &Path, confined: bool) -> io::Result<(Contents, u32)> {
    // Opening a named pipe would wait for ever.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    }
    if confined && !path.canonicalize()?.starts_with(path.parent().unwrap_or(path)) {
        return Err(io::Error::other("it is a link that leaves .ponytail"));
    }
    let mut bytes = Vec::with_capacity(metadata.len().min(MOST_READ) as usize + 1);
    fs::File::open(path)?.take(MOST_READ).read_to_end(&mut bytes)?;
    Ok((Contents::Bytes(bytes), age_days(&metadata)))
}

fn age_days(metadata: &fs::Metadata) -> u32 {
    metadata.modified().ok().and_then(|time| time.elapsed().ok()).map_or(0, |age| age.as_secs() / 86_400) as u32
}
