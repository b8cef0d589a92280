//! Replaces a file so that a reader, or a kill, finds either the old bytes or the new.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// Ours, and cheap to lose in a power cut.
    Plain,
    Installed,
    Executable,
    /// The user's: it keeps its links and permissions, and outlives a power cut.
    Precious,
}

pub fn replace(path: &Path, bytes: &[u8], kind: Kind) -> io::Result<()> {
    let path = if kind == Kind::Precious { link_target(path) } else { path.into() };
    let (folder, name) = path.parent().zip(path.file_name()).ok_or(io::ErrorKind::InvalidFilename)?;
    let mut builder = tempfile::Builder::new();
    // With the file's own ending, what a kill leaves behind is pruned like any old session.
    builder.prefix(".").suffix(name);
    let create = |path: &Path| {
        let mut options = fs::File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, if kind == Kind::Executable { 0o777 } else { 0o666 });
        options.write(true).create_new(true).open(path)
    };
    let mut file = builder
        .make_in(folder, create)
        .or_else(|_| fs::create_dir_all(folder).and_then(|()| builder.make_in(folder, create)))?;

    if let Some(Ok(old)) = (kind == Kind::Precious).then(|| fs::metadata(&path)) {
        if old.permissions().readonly() {
            return Err(io::Error::other("the file is read-only"));
        }
        file.as_file().set_permissions(old.permissions())?;
    }
    file.as_file_mut().write_all(bytes)?;
    if kind != Kind::Plain {
        file.as_file().sync_all()?;
    }
    // Closed first: a program cannot be started while it is open for writing.
    let temporary = file.into_temp_path();
    // ext4 flushes a file that is renamed over another, which takes a sixth of a hook's time. It does not for a swap.
    #[cfg(target_os = "linux")]
    if kind == Kind::Plain && path.is_file() {
        use rustix::fs::{CWD, RenameFlags, renameat_with};
        if renameat_with(CWD, &*temporary, CWD, &path, RenameFlags::EXCHANGE).is_ok() {
            return Ok(());
        }
    }
    let mut renamed = fs::rename(&temporary, &path);
    // Windows refuses while another process has the file open, as a hook or a virus scanner may for a moment.
    for _ in 0..50 {
        if cfg!(windows) && renamed.is_err() {
            _ = (kind == Kind::Executable).then(|| move_aside(&path));
            std::thread::sleep(std::time::Duration::from_millis(10));
            renamed = fs::rename(&temporary, &path);
        }
    }
    renamed.map(|()| drop(temporary.keep()))
}

/// Windows will not replace or remove a program that is running, but lets it be moved within its drive.
pub fn move_aside(path: &Path) -> io::Result<()> {
    if !cfg!(windows) {
        return Err(io::ErrorKind::Unsupported.into());
    }
    let name = format!("ponytail-{}.old", std::process::id());
    fs::rename(path, std::env::temp_dir().join(&name)).or_else(|_| fs::rename(path, path.with_file_name(name)))
}

/// Unlike `canonicalize`, this follows a link to a file that does not exist yet.
fn link_target(path: &Path) -> PathBuf {
    const MOST_LINKS: usize = 40;
    let follow = |link: &PathBuf| Some(link.parent()?.join(fs::read_link(link).ok()?));
    std::iter::successors(Some(path.into()), follow).take(MOST_LINKS).last().unwrap_or_default()
}
