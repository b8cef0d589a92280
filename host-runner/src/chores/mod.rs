//! The host's loop from `wit/chores.wit`.

mod disk;
mod process;
mod recorder;
mod walk;

use crate::atomic::{self, Kind};
use crate::drive::own_variables;
use crate::folders::Folders;
use crate::looks::milliseconds;
use crate::roots::Roots;
use crate::sandbox::Sandbox;
use crate::sandbox::chores::{Answer, Chore, Progress, Request, System};
use crate::stdio;
use anyhow::{Context, Error, Result};
use recorder::Recorder;
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, io, thread};

/// What lasts as long as a chore.
struct Host {
    sandbox: Sandbox,
    scratch: Vec<tempfile::TempDir>,
    recorder: Option<Recorder>,
}

pub fn perform(chore: &Chore) -> Result<String> {
    let mut host = Host { sandbox: Sandbox::new()?, scratch: Vec::new(), recorder: None };
    let (chores, system, mut journal) = (host.sandbox.chores()?, system(&host.sandbox)?, Vec::new());
    loop {
        match chores.call_perform(host.sandbox.timed(), &system, chore, &journal)? {
            Progress::Done(outcome) => return outcome.map_err(Error::msg),
            // Output that cannot be written fails the whole command.
            Progress::Request(Request::Say(line)) => journal.push(stdio::print(&line).map(|()| Answer::Nothing)?),
            Progress::Request(request) => {
                journal.push(host.answer(request).unwrap_or_else(|why| Answer::Failed(format!("{why:#}"))))
            }
        }
    }
}

fn text(path: PathBuf) -> String {
    let path = path.to_string_lossy();
    // Few programs understand the form that Windows gives a path with no links in it.
    path.strip_prefix(r"\\?\UNC").map_or_else(|| path.trim_start_matches(r"\\?\").into(), |rest| format!(r"\{rest}"))
}

fn system(sandbox: &Sandbox) -> Result<System> {
    let os = env::consts::OS.replace("macos", "darwin").replace("windows", "win32");
    let folders = Folders::new();
    Ok(System {
        platform: format!("{os}-{}", env::consts::ARCH.replace("x86_64", "x64").replace("aarch64", "arm64")),
        program: text(env::current_exe().context("cannot find the running program")?),
        folder: text(env::current_dir().context("cannot find the working folder")?),
        home: folders.home().map(text),
        state: folders.state().map(text),
        data: folders.data().map(text),
        variables: own_variables(),
        digest: env!("COMPONENT_DIGEST").into(),
        imports: sandbox.imports(),
        now: milliseconds(SystemTime::now()) / 1000,
    })
}

impl Host {
    fn answer(&mut self, request: Request) -> Result<Answer> {
        let nothing = |()| Answer::Nothing;
        let one = |text: Option<String>| Answer::Texts(Vec::from_iter(text));
        Ok(match request {
            Request::Variable(name) => one(env::var(name).ok()),
            Request::Settings((location, folder)) => {
                Answer::Files(Roots::new(None).read(&location, folder.as_deref())?)
            }
            Request::Status(path) => disk::status(path.as_ref()).map_or(Answer::Nothing, Answer::Status),
            Request::Read(path) => disk::read(path.as_ref())?.map_or(Answer::Nothing, Answer::Bytes),
            Request::List(path) => Answer::Texts(disk::list(path.as_ref())?),
            Request::Write((path, bytes, executable)) => nothing(atomic::replace(
                path.as_ref(),
                &bytes,
                if executable { Kind::Executable } else { Kind::Precious },
            )?),
            Request::Copy((from, to)) => nothing(disk::copy(from.as_ref(), to.as_ref())?),
            Request::Compare((from, to)) => one(disk::same(from.as_ref(), to.as_ref()).then(String::new)),
            Request::Remove(path) => nothing(disk::remove(path.as_ref())?),
            Request::Scratch => {
                self.scratch.push(tempfile::Builder::new().prefix("ponytail-").tempdir()?);
                one(self.scratch.last().and_then(|folder| folder.path().canonicalize().ok()).map(text))
            }
            // Not from the working folder, which may be a stranger's repository.
            Request::Which(name) => one(which::which_global(name).ok().filter(|path| path.is_absolute()).map(text)),
            Request::Run(process) => Answer::Exit(process::run(&process)?),
            Request::Listen => one(Some(self.recorder.insert(Recorder::start()?).url.clone())),
            Request::Heard => Answer::Texts(self.recorder.take().map(Recorder::bodies).unwrap_or_default()),
            Request::Walk((folder, task)) => Answer::Texts(walk::notes(&mut self.sandbox, Path::new(&folder), &task)?),
            Request::Others(chores) => Answer::Outcomes(thread::scope(|scope| {
                let running: Vec<_> = chores
                    .iter()
                    .map(|chore| scope.spawn(|| perform(chore).map_err(|why| format!("{why:#}"))))
                    .collect();
                running.into_iter().flat_map(|chore| chore.join()).collect()
            })),
            Request::Say(line) => nothing(stdio::print(&line)?),
            Request::Warn(line) => {
                stdio::warn(&format!("{line}\n"));
                Answer::Nothing
            }
            Request::Ask(question) => {
                stdio::warn(&question);
                one(io::stdin().lines().next().transpose()?)
            }
        })
    }
}
