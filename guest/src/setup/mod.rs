//! The commands that set a machine or a repository up, and check it.

pub mod doctor;
pub mod export;
pub mod inspect;
pub mod install;
mod layout;
mod package;
pub mod team;
