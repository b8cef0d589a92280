//! Where things are kept on each system.

use std::path::{Path, PathBuf};

/// Gives an environment variable, unless it is empty.
type Variable = dyn Fn(&str) -> Option<PathBuf>;

pub struct Folders {
    windows: bool,
    variable: Box<Variable>,
}

impl Folders {
    pub fn new() -> Self {
        let variable = |name: &str| std::env::var_os(name).filter(|value| !value.is_empty()).map(PathBuf::from);
        Self { windows: cfg!(windows), variable: Box::new(variable) }
    }

    pub fn config(&self) -> Option<PathBuf> {
        self.ours("XDG_CONFIG_HOME", ".config", "APPDATA")
    }

    pub fn state(&self) -> Option<PathBuf> {
        self.ours("XDG_STATE_HOME", ".local/state", "LOCALAPPDATA")
    }

    pub fn data(&self) -> Option<PathBuf> {
        self.ours("XDG_DATA_HOME", ".local/share", "LOCALAPPDATA")
    }

    pub fn home(&self) -> Option<PathBuf> {
        (self.variable)(if self.windows { "USERPROFILE" } else { "HOME" })
    }

    fn ours(&self, xdg: &str, in_home: &str, on_windows: &str) -> Option<PathBuf> {
        // XDG says to ignore a relative path, which would scatter files over every project.
        let chosen = (self.variable)(xdg).filter(|path| path.has_root());
        let base = chosen
            .or_else(|| self.windows.then(|| (self.variable)(on_windows))?)
            .or_else(|| Some(self.home()?.join(in_home)))?;
        Some(base.join("ponytail"))
    }
}

/// `folder` and those above it, up to the repository's root.
pub fn up_to_repository(folder: &Path) -> impl Iterator<Item = &Path> {
    let mut below: Option<&Path> = None;
    folder.ancestors().take_while(move |folder| below.replace(folder).is_none_or(|below| !below.join(".git").exists()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn folders(windows: bool, variables: &'static [(&str, &str)]) -> Folders {
        let variable = |name: &str| variables.iter().find(|(key, _)| *key == name).map(|(_, value)| value.into());
        Folders { windows, variable: Box::new(variable) }
    }

    #[test]
    fn macos_and_linux_use_dot_folders() {
        let folders = folders(false, &[("HOME", "/Users/a"), ("APPDATA", "/ignored")]);
        assert_eq!(folders.config().unwrap(), Path::new("/Users/a/.config/ponytail"));
        assert_eq!(folders.state().unwrap(), Path::new("/Users/a/.local/state/ponytail"));
        assert_eq!(folders.data().unwrap(), Path::new("/Users/a/.local/share/ponytail"));
    }

    #[test]
    fn windows_uses_app_data_and_the_profile() {
        let folders = folders(
            true,
            &[
                ("USERPROFILE", "C:/a"),
                ("HOME", "/ignored"),
                ("APPDATA", "C:/a/Roaming"),
                ("LOCALAPPDATA", "C:/a/Local"),
            ],
        );
        assert_eq!(folders.config().unwrap(), Path::new("C:/a/Roaming/ponytail"));
        assert_eq!(folders.state().unwrap(), Path::new("C:/a/Local/ponytail"));
        assert_eq!(folders.data().unwrap(), Path::new("C:/a/Local/ponytail"));
        assert_eq!(folders.home().unwrap(), Path::new("C:/a"));
    }

    #[test]
    fn xdg_wins_everywhere_unless_it_is_relative() {
        let folders = folders(
            true,
            &[
                ("XDG_CONFIG_HOME", "/xdg"),
                ("XDG_STATE_HOME", "state"),
                ("APPDATA", "C:/Roaming"),
                ("LOCALAPPDATA", "C:/Local"),
            ],
        );
        assert_eq!(folders.config().unwrap(), Path::new("/xdg/ponytail"));
        assert_eq!(folders.state().unwrap(), Path::new("C:/Local/ponytail"));
    }

    #[test]
    fn with_no_home_there_is_no_folder() {
        assert_eq!(folders(false, &[]).config(), None);
    }
}
