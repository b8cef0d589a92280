//! The badge, and the one offer to set it up.

use super::harness::Profile;
use super::payload::Payload;
use super::{Event, Hook, conversation};
use crate::config;
use crate::disk::Disk;
use crate::settings::Settings;
use crate::wit::files::Root;

const OFFERED: &str = ".ponytail-statusline-nudged";
const HARNESS_SETTINGS: &str = "settings.json";

pub fn status_line(disk: &Disk, harness: &str, payload: &str, color: bool) -> Result<String, String> {
    let payload = Payload { error: None, ..Payload::parse(payload) };
    let hook = Hook { disk, profile: Profile::named(harness)?, event: Event::Prompt, payload, program: None };
    disk.work_in(hook.payload.folder().as_deref());
    let settings = Settings::load(disk, None);
    let level = conversation::recall(&hook).1.map_or(settings.default.value, |state| state.mode());
    Ok(if settings.hide_status.value { String::new() } else { level.badge(color) })
}

/// Made only if it fits in `room` bytes, and only if we can record having made it.
pub fn offer(hook: &Hook, settings: &Settings, room: usize) -> Option<String> {
    let disk = hook.disk;
    if !hook.profile.offers_status_line
        || settings.hide_status.value
        || disk.text(Root::Harness, OFFERED) != Ok(None)
        || disk.waiting()
    {
        return None;
    }
    let configured = config::parse(&disk.text(Root::Harness, HARNESS_SETTINGS).ok()?.unwrap_or_default()).ok()?;
    if configured.get("statusLine").is_some_and(|line| !line.is_null())
        || disk.write_error(Root::Harness, OFFERED).is_some()
    {
        return None;
    }
    // A shell will run this command, so a path that would need quoting stays out of it.
    let is_plain = |path: &&str| path.chars().all(|c| c.is_ascii_alphanumeric() || "/._-:".contains(c));
    let program = hook.program.filter(is_plain).unwrap_or("ponytail");
    let offer = format!(
        "STATUSLINE SETUP NEEDED: ponytail can show its level in the status line. Offer once to add this to {}, and do so only if the user agrees: \
         \"statusLine\": {{\"type\": \"command\", \"command\": \"{program} statusline\"}}",
        disk.path(Root::Harness, HARNESS_SETTINGS)
    );
    (offer.len() + "\n\n".len() <= room).then(|| {
        disk.write(Root::Harness, OFFERED, Some(""));
        offer
    })
}
