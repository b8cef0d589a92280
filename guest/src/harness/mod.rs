//! All that is known of each harness, as one record in one file. To add one, write its file and list it here.

mod manifest;
mod payload;
mod record;
mod site;

pub use manifest::Launch;
pub use payload::Payload;
pub use record::*;
pub use site::Site;

use crate::text::excerpt;

macro_rules! harnesses {
    ($($name:ident),* $(,)?) => {
        $(mod $name;)*
        pub static ALL: &[Harness] = &[$($name::HARNESS),*];
    };
}

harnesses! {
    claude, codex, copilot, gemini, qoder, vscode, cursor, qwen, codebuddy, kimi, droid, zcode,
    opencode, kilo, pi, omp, cline, dsh, hermes,
}

impl Harness {
    pub fn named(name: &str) -> Result<&'static Self, String> {
        let names = || ALL.iter().map(|harness| harness.name).collect::<Vec<_>>().join(", ");
        let found = ALL.iter().find(|harness| harness.name == name);
        found.ok_or_else(|| format!("\"{}\" is not a harness; use {}", excerpt(name), names()))
    }

    /// Those that run a command at each event.
    pub fn with_hooks() -> impl Iterator<Item = (&'static str, &'static Hooks)> {
        ALL.iter().filter_map(|harness| Some((harness.name, harness.hooks.as_ref()?)))
    }
}

impl Hooks {
    pub fn of(name: &str) -> Result<&'static Self, String> {
        let names = || Harness::with_hooks().map(|(name, _)| name).collect::<Vec<_>>().join(", ");
        let found = Harness::with_hooks().find(|(other, _)| *other == name).map(|(_, hooks)| hooks);
        found.ok_or_else(|| format!("\"{}\" is not a harness with hooks; use {}", excerpt(name), names()))
    }
}
