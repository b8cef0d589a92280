//! Every decision that ponytail makes, as plain Rust with no I/O.
//!
//! Each folder is a room, and uses only the rooms that are listed above it. docs/architecture.md describes them.

pub mod text;

pub mod files;

pub mod settings;

pub mod rules;

pub mod session;

pub mod harness;

// These stand side by side, and do not use each other.
pub mod gate;
pub mod hook;
pub mod mcp;
pub mod scan;
pub mod setup;

pub mod bindings;

mod generated {
    wit_bindgen::generate!({ path: "../wit", additional_derives: [PartialEq] });
}

/// The WIT's types, which every room uses as they are.
pub mod wit {
    pub use crate::generated::exports::ponytail::core::*;
    pub use crate::generated::ponytail::core::*;
}

pub use wit::session::Level;
