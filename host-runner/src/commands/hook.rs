//! `ponytail hook`, which exits 0 with one answer or none, whatever happens.

use crate::atomic::{self, Kind};
use crate::drive::drive;
use crate::folders::Folders;
use crate::roots::{Roots, is_plain};
use crate::sandbox::Sandbox;
use crate::sandbox::observe::{self, Arrival, Run};
use crate::{looks, stdio};
use anyhow::{Result, bail};
use std::env;
use std::path::PathBuf;

const MOST_LOOKS: usize = 64;

pub fn run(arguments: &[String], payload: &str) {
    let word = |at: usize| arguments.get(at).cloned().unwrap_or_default();
    let harness = word(0);
    std::panic::set_hook(Box::new(move |panic| {
        record(&harness, &panic.to_string());
        std::process::exit(0);
    }));
    let result = Sandbox::new().and_then(|mut sandbox| {
        let observe = sandbox.observe()?;
        let arrival = receive(&mut sandbox, &observe, arguments, payload)?;
        let answered = respond(&mut sandbox, &observe, &Roots::new(arrival.folder.as_deref()), &arrival);
        // The process is about to end, and that frees it faster.
        std::mem::forget(sandbox);
        stdio::print(&answered?)
    });
    if let Err(error) = result {
        record(&word(0), &format!("{}: {error:#}", word(1)));
    }
}

pub fn receive(
    sandbox: &mut Sandbox,
    observe: &observe::Guest,
    arguments: &[String],
    payload: &str,
) -> Result<Arrival> {
    let names = observe.call_variables(sandbox.timed())?;
    let variables = names.into_iter().filter_map(|name| env::var(&name).ok().map(|value| (name, value))).collect();
    let text = |path: PathBuf| path.into_os_string().into_string().ok();
    // Harnesses call us by our full path, which saves asking the system for it.
    let called = env::args_os().next().map(PathBuf::from).filter(|path| path.is_absolute());
    let program = called.or_else(|| env::current_exe().ok()).and_then(text);
    let run = Run { arguments: arguments.into(), variables, home: Folders::new().home().and_then(text), program };
    Ok(observe.call_receive(sandbox.timed(), &run, payload)?)
}

pub fn respond(sandbox: &mut Sandbox, observe: &observe::Guest, roots: &Roots, arrival: &Arrival) -> Result<String> {
    let mut seen = Vec::new();
    drive(roots, |context| {
        loop {
            let (effects, asked, text) = observe.call_respond(sandbox.timed(), context, arrival, &seen)?;
            if seen.len() + asked.len() > MOST_LOOKS {
                bail!("the component asked for more than {MOST_LOOKS} looks");
            }
            let is_final = asked.is_empty() || !effects.reads.is_empty();
            seen.extend(asked.into_iter().map(looks::sight));
            if is_final {
                return Ok((effects, text));
            }
        }
    })
}

/// Keeps a fault for `doctor`, where the component keeps those that it can still report itself.
fn record(harness: &str, error: &str) {
    if let Some(state) = Folders::new().state().filter(|_| is_plain(harness)) {
        _ = atomic::replace(&state.join(format!("{harness}.error")), error.as_bytes(), Kind::Plain);
    }
}
