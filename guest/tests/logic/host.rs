//! A host whose files are in memory.

use ponytail_guest::files::{Disk, with_disk};
use ponytail_guest::wit::files::{Contents, Context, Effects, File, Location, Root};
use ponytail_guest::wit::observe::{Lines, Listing, Look, Run, Sight};
use ponytail_guest::{bindings, hook};
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Host {
    files: BTreeMap<String, Vec<u8>>,
    pub transcripts: BTreeMap<String, String>,
}

fn path(root: Root, name: &str) -> String {
    format!("{}/{name}", ["config", "state", "project", "harness"][root as usize])
}

impl Host {
    pub fn with(mut self, path: &str, bytes: impl AsRef<[u8]>) -> Self {
        self.files.insert(path.into(), bytes.as_ref().into());
        self
    }

    pub fn drive<T>(&mut self, work: impl Fn(&Disk) -> T) -> T {
        self.rounds(|_, context| with_disk(context, &work))
    }

    fn rounds<T>(&mut self, mut round: impl FnMut(&Self, &Context) -> (Effects, T)) -> T {
        let mut context = Context { variables: Vec::new(), files: Vec::new() };
        // Well under the 16 rounds that hosts allow, which leaves room for failed writes.
        for _ in 0..8 {
            let (effects, value) = round(self, &context);
            if effects.reads.is_empty() {
                for write in effects.writes {
                    let path = path(write.location.root, &write.location.name);
                    match write.text {
                        Some(text) => self.files.insert(path, text.into()),
                        None => self.files.remove(&path),
                    };
                }
                return value;
            }
            context.files.extend(effects.reads.into_iter().map(|location| self.read(location)));
        }
        panic!("the guest keeps asking for files");
    }

    fn read(&self, location: Location) -> File {
        assert!(
            location.name.len() <= 200
                && location.name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte))
        );
        let path = path(location.root, &location.name);
        let contents = self.files.get(&path).cloned().map_or(Contents::Absent, Contents::Bytes);
        File { location, path, contents, age_days: 0, write_error: None }
    }

    fn sight(&self, look: Look) -> Sight {
        let lines = look.span.zip(self.transcripts.get(&look.path)).map(|(span, file)| {
            let end = span.end.map_or(file.len(), |end| file.len().min(end as usize));
            let start = (span.start as usize).max(end.saturating_sub(span.most as usize)).min(end);
            let mut edges = (start..=end).filter(|at| *at == 0 || file.as_bytes()[at - 1] == b'\n');
            let start = edges.next().unwrap_or(0);
            let end = edges.next_back().unwrap_or(start);
            Lines { text: file[start..end].into(), start: start as u64, end: end as u64, size: file.len() as u64 }
        });
        let listing = look.search.as_ref().map(|search| {
            let found =
                self.transcripts.keys().filter(|path| path.starts_with(&look.path) && path.ends_with(&search.ending));
            Listing { files: found.map(|path| (path.clone(), 0)).collect(), now: 0 }
        });
        Sight { look, lines, listing }
    }

    /// With no harness, as a bare `ponytail`.
    pub fn hook(&mut self, harness: &str, event: &str, payload: impl ToString) -> String {
        let arguments = if harness.is_empty() { Vec::new() } else { vec![harness.into(), event.into()] };
        let run = Run { arguments, variables: Vec::new(), home: Some("/home".into()), program: None };
        let (arrival, mut seen) = (hook::receive(&run, &payload.to_string()), Vec::new());
        self.rounds(|host, context| {
            loop {
                let (effects, looks, text) = bindings::respond(context, &arrival, &seen);
                let is_final = looks.is_empty() || !effects.reads.is_empty();
                seen.extend(looks.into_iter().map(|look| host.sight(look)));
                assert!(seen.len() <= 64, "the guest keeps looking");
                if is_final {
                    return (effects, text);
                }
            }
        })
    }
}
