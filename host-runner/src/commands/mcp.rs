//! `ponytail mcp`: one answer for each line.

use crate::sandbox::chores::Chore;
use crate::{chores, stdio};
use anyhow::Result;
use std::io::{BufRead, Read, stdin};

/// One byte more than the component accepts, so that it can refuse.
const MOST_READ: u64 = (1 << 20) + 1;

pub fn serve() -> Result<()> {
    let (mut input, mut line) = (stdin().lock(), Vec::new());
    while input.by_ref().take(MOST_READ).read_until(b'\n', &mut line)? > 0 {
        if !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
        }
        let message = String::from_utf8_lossy(&std::mem::take(&mut line)).into();
        match chores::perform(&Chore { name: "mcp".into(), words: vec![message], options: Vec::new() }) {
            Ok(answer) => stdio::print(&answer)?,
            Err(error) => stdio::warn(&format!("ponytail: {error:#}\n")),
        }
    }
    Ok(())
}
