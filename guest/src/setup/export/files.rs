//! The rules as files, for harnesses that have no hooks.

use super::merge::markers;
use crate::Level;
use crate::files::Disk;
use crate::rules::block::{BEGIN, END};
use crate::rules::{Rules, skills};
use crate::settings::Settings;
use crate::text::excerpt;
use crate::wit::setup::RuleFile;

pub enum Form {
    /// A block in a file that the user writes too.
    Block,
    /// A file of ours, with this front matter.
    Own(&'static str),
    Skills,
}

pub const TARGETS: [(&str, &str, Form); 9] = [
    ("agents", "AGENTS.md", Form::Block),
    ("cline", ".clinerules/ponytail.md", Form::Own("")),
    ("copilot", ".github/copilot-instructions.md", Form::Block),
    (
        "cursor",
        ".cursor/rules/ponytail.mdc",
        Form::Own("---\ndescription: Write the least code that fully does the job\nalwaysApply: true\n---\n"),
    ),
    ("devin", ".devin/skills", Form::Skills),
    ("grok", ".grok/skills", Form::Skills),
    ("kiro", ".kiro/steering/ponytail.md", Form::Own("---\ninclusion: always\n---\n")),
    ("skills", ".agents/skills", Form::Skills),
    ("windsurf", ".windsurf/rules/ponytail.md", Form::Own("---\ntrigger: always_on\n---\n")),
];

pub fn rule_files(disk: &Disk, folder: &str, target: &str, level: Option<&str>) -> Result<Vec<RuleFile>, String> {
    let Some((_, path, form)) = TARGETS.iter().find(|(name, ..)| target.eq_ignore_ascii_case(name)) else {
        return Err(format!(
            "\"{}\" is not a target; use plugin, {}",
            excerpt(target),
            TARGETS.map(|(name, ..)| name).join(", ")
        ));
    };
    disk.work_in(Some(folder));
    let settings = Settings::of_project(disk);
    let level = level.map_or(Ok(settings.default.value), Level::parse)?;
    if !Level::GRADED.contains(&level) {
        return Err(format!("level {level} has no rules to export; use --level lite, full or ultra"));
    }
    let rules = Rules::new(&settings, level, false);
    if let Some(problem) = settings.problems.iter().chain(&rules.problems).next() {
        return Err(problem.message.clone());
    }
    if markers(format!("{BEGIN}\n\n{}\n\n{END}\n", rules.body).as_bytes()).len() != 2 {
        return Err(
            "the project's rules.md holds an exported block, or a code fence that is not closed; mend that".into()
        );
    }

    let file = |path: &str, front: &str, body: &str| RuleFile {
        path: path.split('/').map(Into::into).collect(),
        text: format!("{front}{BEGIN}\n\n{body}\n\n{END}\n"),
        shared: matches!(form, Form::Block),
    };
    let skill =
        |name: &str, source: &str, body: &str| file(&format!("{path}/{name}/SKILL.md"), skills::split(source).0, body);
    Ok(match form {
        Form::Block => vec![file(path, "", &rules.body)],
        Form::Own(front) => vec![file(path, front, &rules.body)],
        Form::Skills => {
            let companions = skills::companions().into_iter().map(|other| skill(&other.name, &other.text, &other.body));
            [skill("ponytail", skills::RULES, &rules.body)].into_iter().chain(companions).collect()
        }
    })
}
