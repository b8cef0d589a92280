//! The guest's side of `wit/chores.wit`.
//!
//! A chore is written as if it had the machine, and runs again from its start after each request. The journal
//! answers the requests that it has made before. The first new one ends the round, and all after it fail.

use super::{Disk, decode, with_disk};
use crate::text::{path, printable};
use crate::wit::chores::{Answer, Chore, Exit, Process, Progress, Request, Status, System};
use crate::wit::files::Context;
use crate::wit::scan::Task;
use std::cell::{Cell, OnceCell};

pub type Result<T = ()> = std::result::Result<T, String>;

pub struct Machine<'a> {
    pub system: &'a System,
    journal: &'a [Answer],
    answered: Cell<usize>,
    request: OnceCell<Request>,
}

pub fn with_machine(system: &System, journal: &[Answer], work: impl FnOnce(&Machine) -> Result<String>) -> Progress {
    let machine = Machine { system, journal, answered: Cell::new(0), request: OnceCell::new() };
    let outcome = work(&machine);
    machine.request.into_inner().map_or(Progress::Done(outcome.map_err(|why| printable(&why))), Progress::Request)
}

impl<'a> Machine<'a> {
    fn request(&self, request: Request) -> Result<&'a Answer> {
        match self.journal.get(self.answered.replace(self.answered.get() + 1)) {
            Some(Answer::Failed(why)) => Err(why.clone()),
            Some(answer) => Ok(answer),
            None => {
                _ = self.request.set(request);
                Err(String::new())
            }
        }
    }

    fn texts(&self, request: Request) -> Result<&'a [String]> {
        Ok(if let Answer::Texts(texts) = self.request(request)? { texts } else { &[] })
    }

    fn first(&self, request: Request) -> Result<String> {
        self.texts(request)?.first().cloned().ok_or_else(String::new)
    }

    /// As Node names it.
    pub fn os(&self) -> &str {
        self.system.platform.split('-').next().unwrap_or_default()
    }

    pub fn is_windows(&self) -> bool {
        self.os() == "win32"
    }

    /// A path as the user typed it, from the top.
    pub fn absolute(&self, typed: &str) -> String {
        path::plain(&if path::is_absolute(typed) { typed.into() } else { path::join(&self.system.folder, typed) })
    }

    /// An empty variable counts as unset.
    pub fn variable(&self, name: &str) -> Option<String> {
        self.first(Request::Variable(name.into())).ok().filter(|value| !value.is_empty())
    }

    /// Runs logic that reads settings. Its writes are not made.
    pub fn with_disk<T>(&self, work: impl Fn(&Disk) -> T) -> T {
        let mut context = Context { variables: self.system.variables.clone(), files: Vec::new() };
        loop {
            let (effects, value) = with_disk(&context, &work);
            let known = context.files.len();
            for location in effects.reads {
                if let Ok(Answer::Files(files)) = self.request(Request::Settings((location, effects.folder.clone()))) {
                    context.files.extend_from_slice(files);
                }
            }
            if context.files.len() == known {
                return value;
            }
        }
    }

    /// None if nothing is there.
    pub fn status(&self, path: &str) -> Option<&'a Status> {
        if let Ok(Answer::Status(status)) = self.request(Request::Status(path.into())) { Some(status) } else { None }
    }

    pub fn exists(&self, path: &str) -> bool {
        self.status(path).is_some()
    }

    pub fn read(&self, path: &str) -> Result<Option<&'a [u8]>> {
        let answer = self.request(Request::Read(path.into())).map_err(|why| format!("cannot read {path}: {why}"))?;
        Ok(if let Answer::Bytes(bytes) = answer { Some(bytes) } else { None })
    }

    /// Empty if the file is missing, or cannot be read as text.
    pub fn text(&self, path: &str) -> String {
        self.read(path).ok().flatten().and_then(decode).unwrap_or_default()
    }

    /// A text file's bytes before and after a change. It stays in UTF-8, with its byte order mark if it has one.
    pub fn edited(&self, file: &str, change: &dyn Fn(&str) -> Result<String>) -> Result<(&'a [u8], Vec<u8>)> {
        let bytes = self.read(file)?.unwrap_or_default();
        let old = decode(bytes).ok_or_else(|| format!("{file} is not UTF-8 text; save it as UTF-8"))?;
        let new = change(&old).map_err(|why| format!("{file}: {why}"))?;
        let mark = bytes.strip_suffix(old.as_bytes()).filter(|_| !new.is_empty()).unwrap_or_default();
        Ok((bytes, if new == old { bytes.into() } else { [mark, new.as_bytes()].concat() }))
    }

    pub fn list(&self, folder: &str) -> &'a [String] {
        self.texts(Request::List(folder.into())).unwrap_or_default()
    }

    /// The files below a folder, written with `/`.
    pub fn tree(&self, folder: &str) -> Vec<String> {
        const DEEPEST: usize = 8;
        let (mut files, mut folders) = (Vec::new(), vec![String::new()]);
        while let Some(above) = folders.pop() {
            for name in self.list(&path::join(folder, &above)).iter().filter(|name| *name != "__pycache__") {
                let below = format!("{above}{name}");
                match self.status(&path::join(folder, &below)) {
                    Some(Status { is_folder: true, .. }) if below.matches('/').count() < DEEPEST => {
                        folders.push(below + "/");
                    }
                    _ => files.push(below),
                }
            }
        }
        files
    }

    pub fn write(&self, path: &str, bytes: &[u8], executable: bool) -> Result {
        let request = Request::Write((path.into(), bytes.into(), executable));
        self.request(request).map(drop).map_err(|why| format!("cannot write {path}: {why}"))
    }

    pub fn copy(&self, from: &str, to: &str) -> Result {
        self.request(Request::Copy((from.into(), to.into())))
            .map(drop)
            .map_err(|why| format!("cannot write {to}: {why}"))
    }

    pub fn same(&self, one: &str, other: &str) -> bool {
        self.first(Request::Compare((one.into(), other.into()))).is_ok()
    }

    pub fn remove(&self, path: &str) -> Result {
        self.request(Request::Remove(path.into())).map(drop).map_err(|why| format!("cannot remove {path}: {why}"))
    }

    pub fn remove_if_empty(&self, folder: &str) {
        if self.texts(Request::List(folder.into())).is_ok_and(<[_]>::is_empty) {
            _ = self.remove(folder);
        }
    }

    pub fn scratch(&self) -> Result<String> {
        self.first(Request::Scratch).map_err(|why| format!("cannot make a temporary folder: {why}"))
    }

    pub fn which(&self, name: &str) -> Result<String> {
        self.first(Request::Which(name.into())).map_err(|_| format!("`{name}` is not on PATH"))
    }

    /// Fails only if it cannot be started.
    pub fn start(&self, process: &Process) -> Result<&'a Exit> {
        match self.request(Request::Run(process.clone())) {
            Ok(Answer::Exit(exit)) => Ok(exit),
            other => Err(format!("cannot run `{process}`: {}", other.err().unwrap_or_default())),
        }
    }

    /// What it printed, on stdout if anything and else on stderr.
    pub fn run(&self, process: &Process) -> Result<&'a str> {
        let Exit { code, output, errors } = self.start(process)?;
        let printed = || format!("{}\n{}", output.trim(), errors.trim()).trim().to_owned();
        match code {
            Some(0) => Ok(if output.trim().is_empty() { errors } else { output }),
            Some(code) => Err(format!("`{process}` failed with status {code}:\n{}", printed())),
            None if process.until.as_ref().is_some_and(|text| output.contains(text)) => Ok(output),
            None => Err(format!("`{process}` did not end within {} s", process.seconds)),
        }
    }

    pub fn listen(&self) -> Result<String> {
        self.first(Request::Listen).map_err(|why| format!("cannot listen on loopback: {why}"))
    }

    pub fn heard(&self) -> &'a [String] {
        self.texts(Request::Heard).unwrap_or_default()
    }

    pub fn walk(&self, folder: &str, task: Task) -> Result<&'a [String]> {
        self.texts(Request::Walk((folder.into(), task))).map_err(|why| format!("{folder}: {why}"))
    }

    pub fn others(&self, chores: Vec<Chore>) -> &'a [Result<String>] {
        if let Ok(Answer::Outcomes(outcomes)) = self.request(Request::Others(chores)) { outcomes } else { &[] }
    }

    pub fn other(&self, chore: Chore) -> Result<String> {
        self.others(vec![chore]).first().cloned().unwrap_or(Err(String::new()))
    }

    pub fn say(&self, line: impl AsRef<str>) {
        _ = self.request(Request::Say(printable(line.as_ref())));
    }

    pub fn warn(&self, line: impl AsRef<str>) {
        _ = self.request(Request::Warn(printable(line.as_ref())));
    }

    pub fn ask(&self, question: String) -> Option<String> {
        self.first(Request::Ask(question)).ok()
    }

    /// Fails unless writing `below`, with any links on the way, stays inside `folder`.
    pub fn confine(&self, folder: &str, below: &str) -> Result {
        let Some(top) = self.status(folder).and_then(|status| status.real.as_deref()) else { return Ok(()) };
        let file = path::join(top, below);
        let deepest = path::ancestors(&file).find_map(|path| Some((path, self.status(path)?)));
        let Some((link, Status { real, .. })) = deepest else { return Ok(()) };
        // A write into .git could plant a hook or a setting that runs a program.
        let is_git = |path: &str| path::split(path).is_some_and(|(_, name)| name.eq_ignore_ascii_case(".git"));
        match real.as_deref().and_then(|real| path::ancestors(real).find(|path| *path == top || is_git(path))) {
            Some(path) if path == top => Ok(()),
            _ => Err(format!("{link} is a link that leaves the project or leads nowhere, so nothing was written")),
        }
    }
}

impl Chore {
    pub fn new(name: &str, words: &[&str], flags: &[&str]) -> Self {
        let options = flags.iter().map(|flag| ((*flag).into(), String::new())).collect();
        Self { name: name.into(), words: words.iter().copied().map(Into::into).collect(), options }
    }

    pub fn option(&self, name: &str) -> Option<&str> {
        self.options.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
    }

    pub fn has(&self, flag: &str) -> bool {
        self.option(flag).is_some()
    }
}

impl Process {
    pub fn new(program: &str, arguments: &[&str]) -> Self {
        let arguments = arguments.iter().copied().map(Into::into).collect();
        let (variables, input) = Default::default();
        Self { program: program.into(), arguments, variables, folder: None, input, until: None, seconds: 120 }
    }

    /// An empty value unsets the variable.
    pub fn with(mut self, variables: &[(&str, &str)]) -> Self {
        let set = |(name, value): &(&str, &str)| ((*name).into(), (!value.is_empty()).then(|| (*value).into()));
        self.variables.extend(variables.iter().map(set));
        self
    }
}

impl std::fmt::Display for Process {
    fn fmt(&self, formatter: &mut std::fmt::Formatter) -> std::fmt::Result {
        formatter.write_str(&self.program)?;
        self.arguments.iter().try_for_each(|word| write!(formatter, " {word}"))
    }
}
