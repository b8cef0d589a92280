//! Putting the runner into a harness as a plugin.

pub mod checkup;
pub mod harness;
pub mod layout;
pub mod program;
