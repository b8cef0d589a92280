//! The badge, and the one offer to set it up.

use super::recall::recall;
use super::{Call, Hook};
use crate::files::{Disk, Transcripts};
use crate::harness::{Event, Hooks, Payload};
use crate::text::{jsonc, path};
use crate::wit::files::Root;

const OFFERED: &str = ".ponytail-statusline-nudged";
const HARNESS_SETTINGS: &str = "settings.json";

pub fn status_line(disk: &Disk, name: &str, payload: &str, color: bool) -> Result<String, String> {
    let payload = Payload::parse(payload);
    let call = Call { session: payload.session(), ..Call::default() };
    let (transcripts, hooks) = (&Transcripts::new(None), Hooks::of(name)?);
    let hook = Hook { disk, transcripts, name, hooks, event: Event::Prompt, call, settings: Default::default() };
    disk.work_in(payload.folder().as_deref());
    let settings = hook.settings();
    let level = recall(&hook).1.map_or(settings.default.value, |state| state.mode());
    Ok(if settings.hide_status.value { String::new() } else { level.badge(color) })
}

/// Made only if someone is there, and we can record having made it.
pub fn offer(hook: &Hook) -> Option<String> {
    let disk = hook.disk;
    if !(hook.hooks.offers_status_line && hook.call.attended)
        || hook.settings().hide_status.value
        || disk.text(Root::Harness, OFFERED) != Ok(None)
        || disk.waiting()
    {
        return None;
    }
    let configured = jsonc::parse(&disk.text(Root::Harness, HARNESS_SETTINGS).ok()?.unwrap_or_default()).ok()?;
    if configured.get("statusLine").is_some_and(|line| !line.is_null())
        || disk.write_error(Root::Harness, OFFERED).is_some()
    {
        return None;
    }
    Some(format!(
        "STATUSLINE SETUP NEEDED: ponytail can show its level in the status line. Offer once to add this to {}, and do so only if the user agrees: \
         \"statusLine\": {{\"type\": \"command\", \"command\": \"{} statusline\"}}",
        disk.path(Root::Harness, HARNESS_SETTINGS),
        hook.call.program.as_deref().and_then(shell_word).unwrap_or("ponytail".into()),
    ))
}

pub fn note_offered(hook: &Hook) {
    hook.disk.write(Root::Harness, OFFERED, Some(""));
}

/// A POSIX shell runs the command, on Windows too. A path that would need more than quotes stays out of it.
fn shell_word(program: &str) -> Option<String> {
    let program = if path::is_windows(program) { program.replace('\\', "/") } else { program.into() };
    let is_plain = program.chars().all(|c| c.is_alphanumeric() || "/._-: ".contains(c));
    is_plain.then(|| if program.contains(' ') { format!("'{program}'") } else { program })
}
