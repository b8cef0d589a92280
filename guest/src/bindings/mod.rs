//! How the logic meets its hosts: the WIT's exports, and a host of its own over WASI.

pub mod chores;
#[cfg(target_arch = "wasm32")]
mod component;
#[cfg(target_arch = "wasm32")]
mod wasi;

use crate::files::{Transcripts, with_disk};
use crate::wit::files::{Context, Effects};
use crate::wit::observe::{Arrival, Look, Sight};

/// One round of `observe.respond`.
pub fn respond(context: &Context, arrival: &Arrival, seen: &[Sight]) -> (Effects, Vec<Look>, String) {
    let transcripts = Transcripts::new(Some(seen));
    let (mut effects, text) = with_disk(context, |disk| crate::hook::respond(disk, &transcripts, arrival));
    if transcripts.waiting() {
        (effects.writes, effects.prune) = (Vec::new(), None);
    }
    (effects, transcripts.into_looks(), text)
}
