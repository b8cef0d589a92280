//! What is remembered of a session, and how commands change it.

mod file;
mod held;
mod memory;
mod state;
mod turn;

pub use file::{StateFile, plain_name, stash};
pub use held::{CANCEL, Change, DROP_LINES, Held, REVIEW_OVER, confirmation};
pub use memory::{Bookmark, Finding, Memory};
pub use state::{Outcome, State};
pub use turn::{relay, turn, without_block};
