//! A host whose files are in memory.

use ponytail_guest::disk::{Disk, with_disk};
use ponytail_guest::wit::files::{Contents, Context, File, Location, Root};
use ponytail_guest::wit::hook::Call;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Host {
    files: BTreeMap<String, Vec<u8>>,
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
        let mut context = Context { variables: Vec::new(), files: Vec::new() };
        // Well under the 16 rounds that hosts allow, which leaves room for failed writes.
        for _ in 0..6 {
            let (effects, value) = with_disk(&context, &work);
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

    pub fn hook(&mut self, harness: &str, event: &str, payload: impl ToString) -> String {
        let call = Call { harness: harness.into(), event: event.into(), payload: payload.to_string(), program: None };
        self.drive(|disk| ponytail_guest::hook::answer(disk, &call))
    }
}
