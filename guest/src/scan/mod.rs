//! Scans of a repository, one file at a time. The contract is in `wit/scan.wit`.

pub mod commands;
mod debt;
mod language;
mod lexer;
mod map;
mod names;
mod uses;

pub use debt::shortcuts;
pub use map::name_map;

use crate::wit::scan::Task;
use language::{Family, Language};

const VENDORED: &str =
    ".git .hg .svn .venv venv node_modules vendor vendored _vendor third_party third-party site-packages __pycache__";
const TESTS: &str = "test tests __tests__ __mocks__ spec specs testdata fixtures e2e examples benches";
/// Starts the note of a file that was skipped, before the reason.
const SKIPPED: char = '!';

pub fn wants(task: &Task, path: &str) -> bool {
    let (folders, name) = path.rsplit_once('/').unwrap_or(("", path));
    let is_in =
        |names: &str| folders.split('/').any(|folder| names.split(' ').any(|name| folder.eq_ignore_ascii_case(name)));
    match task {
        Task::Projects => name == "config.json" && folders.ends_with("/.ponytail") && !is_in(VENDORED) && !is_in(TESTS),
        Task::Debt(_) => Language::of(path).is_some() && !is_in(VENDORED) && !is_in(".ponytail"),
        Task::Names => {
            let stem = name.split('.').next().unwrap_or_default();
            let is_test = ["_test", "_spec", "Test", "Tests"].iter().any(|end| stem.ends_with(end))
                || stem.starts_with("test_")
                || ["conftest", "tests"].contains(&stem)
                || [".test.", ".spec.", ".d.ts"].iter().any(|part| name.contains(part))
                || folders.split('/').any(|folder| folder.ends_with(".Tests"));
            Language::of(path).is_some_and(|language| language.family != Family::Other)
                && !is_test
                && !is_in(VENDORED)
                && !is_in(TESTS)
        }
    }
}

pub fn note(task: &Task, path: &str, text: Option<&str>) -> String {
    let skipped = |why| format!("{SKIPPED}{why}");
    match (task, Language::of(path), text) {
        (Task::Projects, ..) => {
            if wants(task, path) {
                path.into()
            } else {
                String::new()
            }
        }
        (_, _, None) => skipped("unreadable, huge or a link"),
        (_, _, Some(text)) if memchr::memchr(0, text.as_bytes()).is_some() => skipped("binary"),
        (_, _, Some(text)) if is_minified(path, text) => skipped("minified"),
        (_, None, _) => String::new(),
        (Task::Debt(marker), Some(language), Some(text)) => debt::note(path, text, language, marker),
        (Task::Names, Some(language), Some(text)) => map::note(path, text, language),
    }
}

fn is_minified(path: &str, text: &str) -> bool {
    const LONGEST_MEAN_LINE: usize = 1000;
    let lines = || memchr::memchr2_iter(b'\n', b'\r', text.as_bytes()).count() + 1;
    path.contains(".min.") || text.len() > 4 * LONGEST_MEAN_LINE && text.len() / lines() > LONGEST_MEAN_LINE
}
