//! `.ponytail-active`, the original's flag file, which other people's status lines read.

use super::Hook;
use crate::Level;
use crate::wit::files::Root;

const FLAG: &str = ".ponytail-active";

/// None if it is garbage or out of reach. Absent means off, except that with no payload all is in doubt.
pub fn level(hook: &Hook) -> Option<Level> {
    match hook.hooks.has_flags().then(|| hook.disk.text(Root::Harness, FLAG))?.ok()? {
        Some(text) => Level::parse(&text).ok(),
        None => hook.call.error.is_none().then_some(Level::Off),
    }
}

pub fn mirror(hook: &Hook, level: Level) {
    if hook.hooks.has_flags() {
        hook.disk.set(Root::Harness, FLAG, (level != Level::Off).then_some(level.name()));
    }
}

/// A failed write matters only where the flag is the session's state.
pub fn write_error(hook: &Hook) -> Option<String> {
    (hook.call.session.is_none() && level(hook).is_some()).then(|| hook.disk.write_error(Root::Harness, FLAG))?
}
