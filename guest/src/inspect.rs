//! The settings as `ponytail doctor` shows them.

use crate::Level;
use crate::disk::Disk;
use crate::rules::Rules;
use crate::settings::{BUILT_IN, Settings, Sourced};
use crate::wit::setup::{Inspection, Setting};

pub fn inspect(disk: &Disk) -> Inspection {
    let settings = Settings::load(disk, None);
    let mut problems = [settings.problems.as_slice(), &settings.unknown_keys].concat();
    let mut sizes = Vec::new();
    let mut left_out = Vec::new();
    for level in Level::GRADED {
        let rules = Rules::new(&settings, level, false);
        sizes.push((level.name().into(), rules.text().len() as u32));
        if rules.problems.len() > left_out.len() {
            left_out = rules.problems;
        }
    }
    problems.append(&mut left_out);

    let file = |key: &str, file: &Option<Sourced<String>>, value: &str, otherwise: &str| match file {
        Some(file) => row(key, file, |_| value.into()),
        None => Setting { key: key.into(), value: otherwise.into(), source: BUILT_IN.into() },
    };
    let settings = vec![
        row("defaultMode", &settings.default, Level::to_string),
        row("subagentMatcher", &settings.matcher, |matcher| {
            matcher.as_ref().map_or("all", |matcher| matcher.as_str()).into()
        }),
        row("marker", &settings.marker, |marker| marker.as_deref().unwrap_or("false").into()),
        row("gate", &settings.gate, |gate| gate.as_ref().map_or("off".into(), ToString::to_string)),
        row("hideStatus", &settings.hide_status, bool::to_string),
        row("quietStartup", &settings.quiet_startup, bool::to_string),
        file("rules", &settings.user_rules, "custom", "standard"),
        file("project rules", &settings.project_rules, "added", "none"),
    ];
    Inspection { settings, problems, sizes }
}

fn row<T>(key: &str, setting: &Sourced<T>, show: impl Fn(&T) -> String) -> Setting {
    Setting { key: key.into(), value: show(&setting.value), source: setting.source.clone() }
}
