//! The rules as files, for harnesses that have no hooks.

use crate::disk::Disk;
use crate::json::excerpt;
use crate::rules::Rules;
use crate::settings::Settings;
use crate::wit::setup::RuleFile;
use crate::{Level, skills};

const BEGIN: &str = "<!-- ponytail:begin (made by `ponytail export`, which overwrites edits) -->";
const END: &str = "<!-- ponytail:end -->";

enum Form {
    /// A block in a file that the user writes too.
    Block,
    /// A file of ours, with this front matter.
    Own(&'static str),
    Skills,
}

const TARGETS: [(&str, &str, Form); 9] = [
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
    if rules.body.lines().any(|line| is_begin(line) || is_end(line)) {
        return Err("the project's rules.md holds an exported block; remove that block".into());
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

fn is_begin(line: &str) -> bool {
    line.starts_with("<!-- ponytail:begin")
}

fn is_end(line: &str) -> bool {
    line.trim_end() == END
}

/// Each marker line outside a code fence: whether it begins a block, and the offset of that edge of the block.
fn markers(file: &[u8]) -> Vec<(bool, usize)> {
    let mut at = if file.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let (mut found, mut fenced) = (Vec::new(), false);
    for bytes in file[at..].split_inclusive(|byte| *byte == b'\n') {
        let line = String::from_utf8_lossy(bytes);
        let inside = matches!(found.last(), Some((true, _)));
        fenced ^= !inside && (line.starts_with("```") || line.starts_with("~~~"));
        if !fenced && is_begin(&line) {
            found.push((true, at));
        }
        at += bytes.len();
        if !fenced && is_end(&line) {
            found.push((false, at));
        }
    }
    found
}

pub fn holds_rules(file: &[u8]) -> bool {
    markers(file).iter().any(|(begins, _)| *begins)
}

/// Works on bytes, so that the user's text survives in any encoding that extends ASCII.
pub fn merge(file: &RuleFile, existing: Option<&[u8]>) -> Result<Vec<u8>, String> {
    let old = existing.unwrap_or_default();
    if old.contains(&0) {
        return Err("it is not UTF-8 text; save it as UTF-8".into());
    }
    // Git on Windows checks files out with CRLF, and that is no drift.
    let newline = if old.windows(2).any(|pair| pair == b"\r\n") { "\r\n" } else { "\n" };
    let ours = file.text.replace('\n', newline).into_bytes();
    match markers(old)[..] {
        _ if old.is_empty() => Ok(ours),
        [] if file.shared => {
            let gap = newline.repeat(if old.ends_with(b"\n") { 1 } else { 2 });
            let merged = [old, gap.as_bytes(), &ours].concat();
            if holds_rules(&merged) { Ok(merged) } else { Err("it ends inside a code fence; close the fence".into()) }
        }
        [] => Err("ponytail did not write this file; move it away first".into()),
        [(true, start), (false, end)] if file.shared => Ok([&old[..start], &ours, &old[end..]].concat()),
        [(true, _), (false, _)] => Ok(ours),
        _ => Err(format!(
            "its ponytail:begin and ponytail:end lines do not make one block; leave one of each, the last being {END}"
        )),
    }
}
