//! `ponytail hook`, which exits 0 with one answer or none, whatever happens.

use super::ask::print;
use crate::atomic::{self, Kind};
use crate::drive::drive;
use crate::roots::{Roots, is_plain};
use crate::sandbox::{Sandbox, hook::Call};
use crate::stdin;
use anyhow::Result;
use std::path::PathBuf;

pub fn run(harness: &str, event: &str) {
    let name = harness.to_owned();
    std::panic::set_hook(Box::new(move |panic| {
        record(&name, &panic.to_string());
        std::process::exit(0);
    }));
    let call = Call { harness: harness.into(), event: event.into(), payload: stdin::payload(), program: program() };
    let result = Sandbox::new().and_then(|mut sandbox| {
        let answered = answer(&mut sandbox, &Roots::new(harness), &call);
        // The process is about to end, and that frees it faster.
        std::mem::forget(sandbox);
        print(&answered?)
    });
    if let Err(error) = result {
        record(harness, &format!("{event}: {error:#}"));
    }
}

pub fn answer(sandbox: &mut Sandbox, roots: &Roots, call: &Call) -> Result<String> {
    let hook = sandbox.hook()?;
    drive(roots, |context| hook.call_answer(sandbox.fueled(), context, call))
}

/// Harnesses call us by our full path, which saves asking the system for it.
fn program() -> Option<String> {
    let called = std::env::args_os().next().map(PathBuf::from).filter(|path| path.is_absolute());
    called.or_else(|| std::env::current_exe().ok())?.to_str().map(Into::into)
}

/// Keeps a fault for `doctor`, where the component keeps those that it can still report itself.
fn record(harness: &str, error: &str) {
    if let Some(state) = Roots::new(harness).state.filter(|_| is_plain(harness)) {
        _ = atomic::replace(&state.join(format!("{harness}.error")), error.as_bytes(), Kind::Plain);
    }
}
