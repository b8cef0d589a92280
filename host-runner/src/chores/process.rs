//! Runs a process for a limited time.

use crate::sandbox::chores::{Exit, Process};
use std::io::{self, Read, Write};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use tempfile::NamedTempFile;

const MOST_READ: u64 = 4 << 20;

pub fn run(process: &Process) -> io::Result<Exit> {
    // Files and not pipes, which a daemon that it starts would hold open.
    let (output, errors) = (NamedTempFile::new()?, NamedTempFile::new()?);
    let mut child = command(process).stdin(Stdio::piped()).stdout(output.reopen()?).stderr(errors.reopen()?).spawn()?;
    let mut input = child.stdin.take();
    input.iter_mut().for_each(|pipe| _ = pipe.write_all(process.input.as_bytes()));
    let _open = input.filter(|_| process.until.is_some());

    let deadline = Instant::now() + Duration::from_secs(process.seconds.into());
    let has_said =
        |text: &String| read(&output).split_inclusive('\n').any(|line| line.ends_with('\n') && line.contains(text));
    let code = loop {
        if let Some(status) = child.try_wait()? {
            break Some(status.code().unwrap_or(-1));
        } else if Instant::now() > deadline || process.until.as_ref().is_some_and(has_said) {
            end(&mut child);
            break None;
        }
        std::thread::sleep(Duration::from_millis(5));
    };
    Ok(Exit { code, output: read(&output), errors: read(&errors) })
}

fn command(process: &Process) -> Command {
    let mut command = Command::new(&process.program);
    for argument in &process.arguments {
        // cmd has quoting of its own, which the caller has done.
        #[cfg(windows)]
        if process.program == "cmd" {
            std::os::windows::process::CommandExt::raw_arg(&mut command, argument);
            continue;
        }
        command.arg(argument);
    }
    for (name, value) in &process.variables {
        match value {
            Some(value) => command.env(name, value),
            None => command.env_remove(name),
        };
    }
    if let Some(folder) = &process.folder {
        command.current_dir(folder);
    }
    #[cfg(unix)]
    std::os::unix::process::CommandExt::process_group(&mut command, 0);
    command
}

fn read(file: &NamedTempFile) -> String {
    let mut bytes = Vec::new();
    _ = file.reopen().and_then(|file| file.take(MOST_READ).read_to_end(&mut bytes));
    String::from_utf8_lossy(&bytes).into()
}

fn end(child: &mut Child) {
    #[cfg(unix)]
    let _ = rustix::process::kill_process_group(rustix::process::Pid::from_child(child), rustix::process::Signal::KILL);
    #[cfg(windows)]
    let _ = Command::new("taskkill").args(["/T", "/F", "/PID", &child.id().to_string()]).output();
    _ = child.kill().and_then(|()| child.wait());
}
