//! The guest's logic, run natively. What needs a real host is in the top-level `tests/`.

mod commands;
mod component;
mod config;
mod export;
mod gate;
mod history;
mod host;
mod manifests;
mod model;
mod mutation;
mod rooms;
mod rules;
mod scan;
mod session;
mod targets;
