//! The requests of a chore that are about files.

use crate::atomic::{self, Kind};
use crate::looks::milliseconds;
use crate::sandbox::chores::Status;
use std::fs;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

const LARGEST: u64 = 8 << 20;

fn unless_missing<T>(result: io::Result<T>) -> io::Result<Option<T>> {
    match result {
        Err(error) if error.kind() == ErrorKind::NotFound => Ok(None),
        other => other.map(Some),
    }
}

pub fn status(path: &Path) -> Option<Status> {
    let metadata = fs::metadata(path).or_else(|_| fs::symlink_metadata(path)).ok()?;
    let written = metadata.modified().map_or(0, milliseconds) / 1000;
    Some(Status { real: path.canonicalize().ok().map(super::text), is_folder: metadata.is_dir(), written })
}

pub fn read(path: &Path) -> io::Result<Option<Vec<u8>>> {
    read_at_most(path, LARGEST)
}

pub fn read_at_most(path: &Path, most: u64) -> io::Result<Option<Vec<u8>>> {
    let Some(metadata) = unless_missing(fs::metadata(path))? else { return Ok(None) };
    // Opening a named pipe would wait for ever.
    if !metadata.is_file() {
        return Err(io::Error::other("it is not a regular file"));
    } else if metadata.len() > most {
        return Err(io::Error::other(format!("it is larger than {} MiB", most >> 20)));
    }
    let mut bytes = Vec::with_capacity(metadata.len() as usize);
    fs::File::open(path)?.take(metadata.len()).read_to_end(&mut bytes)?;
    Ok(Some(bytes))
}

/// A name that is not UTF-8 is there too, so that it is reported as unreadable.
pub fn list(folder: &Path) -> io::Result<Vec<String>> {
    let mut names: Vec<_> =
        fs::read_dir(folder)?.flatten().map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort();
    Ok(names)
}

pub fn same(from: &Path, to: &Path) -> bool {
    let size = |path| fs::metadata(path).ok().filter(fs::Metadata::is_file).map(|metadata| metadata.len());
    size(from).is_some()
        && size(from) == size(to)
        && fs::read(from).is_ok_and(|bytes| fs::read(to).is_ok_and(|other| other == bytes))
}

pub fn copy(from: &Path, to: &Path) -> io::Result<()> {
    #[cfg(unix)]
    let is_program = std::os::unix::fs::MetadataExt::mode(&fs::metadata(from)?) & 0o100 != 0;
    #[cfg(not(unix))]
    let is_program = from.extension().is_some_and(|ending| ending == "exe");
    atomic::replace(to, &fs::read(from)?, if is_program { Kind::Executable } else { Kind::Installed })
}

pub fn remove(path: &Path) -> io::Result<()> {
    let Some(metadata) = unless_missing(fs::symlink_metadata(path))? else { return Ok(()) };
    if !metadata.is_dir() {
        return fs::remove_file(path).or_else(|error| atomic::move_aside(path).map_err(|_| error));
    }
    fs::read_dir(path)?.try_for_each(|entry| remove(&entry?.path()))?;
    fs::remove_dir(path)
}
