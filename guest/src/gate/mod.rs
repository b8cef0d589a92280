//! The context gate. Its contract is in `wit/gate.wit`.

mod document;
mod filter;
mod log;
mod phase;

pub use crate::settings::gate::configure;
pub use document::filter_document;
pub use filter::{filter_contexts, filter_step};
pub use log::{LOGGED, fold_log};

use crate::wit::gate::Standing;

pub fn describe(standing: Option<&Standing>, held: &[(String, u32)]) -> String {
    let state = match standing.filter(|standing| standing.config.enabled) {
        None => return "Context gate: off.".into(),
        Some(standing) if standing.is_open() => "open",
        Some(_) => "shut",
    };
    let held: Vec<_> = held.iter().map(|(kind, bytes)| format!("{kind} ({bytes} bytes)")).collect();
    format!("Context gate: {state}, holding {}.", if held.is_empty() { "nothing".into() } else { held.join(", ") })
}
