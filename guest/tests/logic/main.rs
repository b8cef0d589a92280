//! The guest's logic, run natively. What needs a real host is in the top-level `tests/`.

mod commands;
mod component;
mod config;
mod export;
mod gate;
mod host;
mod model;
mod mutation;
mod rules;
mod session;
mod targets;
