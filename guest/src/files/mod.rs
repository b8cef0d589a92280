//! Asking the host for I/O. The logic is written as if it had a disk, and is run again once the host has answered.

mod disk;
mod machine;
mod transcripts;

pub use disk::{Disk, MAX_FILE, decode, with_disk};
pub use machine::{Machine, Result, with_machine};
pub use transcripts::Transcripts;
