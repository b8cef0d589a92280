//! `ponytail rules` and `ponytail default`.

use super::Rules;
use crate::Level;
use crate::files::Disk;
use crate::settings::{self, Settings};
use crate::wit::rules::Report;
use crate::wit::setup::Problem;

pub fn rules(disk: &Disk, level: Option<&str>, subagent: bool) -> Report {
    let settings = Settings::load(disk, None);
    match level.map_or(Ok(settings.default.value), Level::parse) {
        Ok(level) => {
            let rules = Rules::new(&settings, level, subagent);
            report(rules.text(), settings.problems.into_iter().chain(rules.problems))
        }
        Err(why) => failure(why),
    }
}

pub fn default_level(disk: &Disk, level: Option<&str>) -> Report {
    let settings = Settings::load(disk, None);
    let Some(level) = level else { return report(settings::describe_default(&settings), settings.problems) };
    let saved = Level::parse_default(level).and_then(|level| settings::save_default(disk, &settings, level));
    saved.map_or_else(failure, |text| report(text, []))
}

fn report(text: String, problems: impl IntoIterator<Item = Problem>) -> Report {
    Report { text, problems: problems.into_iter().map(|problem| problem.message).collect() }
}

fn failure(why: String) -> Report {
    Report { text: String::new(), problems: vec![why] }
}
