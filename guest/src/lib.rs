//! Every decision that ponytail makes, as plain Rust with no I/O. `component` binds it to the WIT.

pub mod command;
pub mod config;
mod delivered;
pub mod disk;
pub mod export;
pub mod gate;
pub mod hook;
pub mod inspect;
mod json;
mod level;
pub mod report;
pub mod rules;
pub mod session;
pub mod settings;
pub mod skills;
mod state;

#[cfg(target_arch = "wasm32")]
mod component;
#[cfg(target_arch = "wasm32")]
mod wasi;

mod bindings {
    wit_bindgen::generate!({ path: "../wit", additional_derives: [PartialEq] });
}

/// The WIT's types, which the logic uses as they are.
pub mod wit {
    pub use crate::bindings::exports::ponytail::core::{gate, hook, rules, session, setup};
    pub use crate::bindings::ponytail::core::files;
}

pub use wit::session::Level;
