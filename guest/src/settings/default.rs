//! Showing and saving the level of new sessions.

use super::{BUILT_IN, CONFIG, Settings, Sourced};
use crate::Level;
use crate::files::Disk;
use crate::text::jsonc;
use crate::wit::files::Root;

/// Says what the default is, and why.
pub fn describe_default(settings: &Settings) -> String {
    format!("PONYTAIL DEFAULT — level: {} ({})", settings.default.value, settings.default.source)
}

pub fn with_default(config: &str, level: Level) -> Result<String, String> {
    jsonc::set(config, &["defaultMode"], &format!("\"{level}\""))
}

/// Saves the default in the user's config. Both outcomes are messages.
pub fn save_default(disk: &Disk, settings: &Settings, level: Level) -> Result<String, String> {
    let path = disk.path(Root::Config, CONFIG);
    let edit = || {
        let old = disk.text(Root::Config, CONFIG)?.unwrap_or_default();
        let new = with_default(&old, level).map_err(|error| format!("{path}: {error}"))?;
        disk.write_error(Root::Config, CONFIG).map_or(Ok(new), Err)
    };
    let edited = edit().map_err(|error| format!("the default was not saved: {error}"))?;
    disk.set(Root::Config, CONFIG, Some(&edited));

    let Sourced { value, source } = &settings.default;
    let saved = format!("PONYTAIL DEFAULT SET — level: {level}, for new sessions ({path})");
    Ok(if *source == path || source == BUILT_IN {
        saved
    } else {
        format!("{saved}. Here {source} overrides it with {value}.")
    })
}
