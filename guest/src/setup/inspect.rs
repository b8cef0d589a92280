//! The settings as `ponytail doctor` shows them.

use crate::Level;
use crate::files::Disk;
use crate::rules::Rules;
use crate::settings::{BUILT_IN, KEYS, Settings, Sourced};
use crate::text::printable;
use crate::wit::setup::{Inspection, Setting};

pub fn inspect(disk: &Disk) -> Inspection {
    inspect_settings(&Settings::load(disk, None))
}

pub fn inspect_settings(settings: &Settings) -> Inspection {
    let mut problems = [settings.problems.as_slice(), &settings.unknown_keys].concat();
    let mut sizes = Vec::new();
    let mut left_out = Vec::new();
    for level in Level::GRADED {
        let rules = Rules::new(settings, level, false);
        sizes.push((level.name().into(), rules.text().len() as u32));
        if rules.problems.len() > left_out.len() {
            left_out = rules.problems;
        }
    }
    problems.append(&mut left_out);

    let row = |key: &str, (value, source): (String, &str)| Setting {
        key: key.into(),
        value: printable(&value),
        source: source.into(),
    };
    let files = |key: &str, files: &[Sourced<String>], value: &str, otherwise: &str| match files {
        [] => row(key, (otherwise.into(), BUILT_IN)),
        _ => row(key, (value.into(), &files.iter().map(|file| file.source.as_str()).collect::<Vec<_>>().join(", "))),
    };
    let texts = [
        files("rules", settings.user_rules.as_slice(), "custom", "standard"),
        files("project rules", &settings.project_rules, "added", "none"),
        files("map", settings.map.as_slice(), "added", "none"),
    ];
    Inspection {
        settings: KEYS.iter().map(|key| row(key.name, (key.show)(settings))).chain(texts).collect(),
        problems,
        sizes,
    }
}
