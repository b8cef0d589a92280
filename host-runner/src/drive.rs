//! The host's loop from `wit/files.wit`.

use crate::roots::Roots;
use crate::sandbox::files::{Context, Effects};
use anyhow::{Result, bail};

const MOST_ROUNDS: usize = 16;

pub fn own_variables() -> Vec<(String, String)> {
    let ours = std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"PONYTAIL_"));
    ours.map(|(name, value)| (name.to_string_lossy().into(), value.to_string_lossy().into())).collect()
}

pub fn drive<T>(roots: &Roots, mut call: impl FnMut(&Context) -> Result<(Effects, T)>) -> Result<T> {
    let mut context = Context { variables: own_variables(), files: Vec::new() };
    let (mut written, mut lock) = (Vec::new(), None);

    'round: for _ in 0..MOST_ROUNDS {
        let (effects, value) = call(&context)?;
        if !effects.reads.is_empty() {
            for location in effects.reads {
                context.files.extend(roots.read(&location, effects.folder.as_deref())?);
            }
            continue;
        }
        if !effects.writes.is_empty() && lock.is_none() {
            lock = Some(roots.lock());
            // Another hook may have run since we read, as Copilot's start and prompt hooks do.
            for file in &context.files {
                if effects.writes.iter().any(|write| write.location == file.location)
                    && !roots.read(&file.location, None)?.contains(file)
                {
                    context.files.clear();
                    continue 'round;
                }
            }
        }
        for write in effects.writes {
            if written.contains(&write) {
                continue;
            }
            if let Err(error) = roots.write(&write)? {
                context
                    .files
                    .iter_mut()
                    .filter(|file| file.location == write.location)
                    .for_each(|file| file.write_error = Some(error.to_string()));
                continue 'round;
            }
            written.push(write);
        }
        drop(lock);
        effects.prune.inspect(|old| roots.prune(old));
        return Ok(value);
    }
    bail!("the component gave no answer in {MOST_ROUNDS} rounds")
}
