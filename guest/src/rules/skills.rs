//! The embedded skills.

use crate::wit::setup::Skill;

pub const RULES: &str = include_str!("../../../skills/ponytail/SKILL.md");
const COMPANIONS: [&str; 5] = [
    include_str!("../../../skills/ponytail-review/SKILL.md"),
    include_str!("../../../skills/ponytail-audit/SKILL.md"),
    include_str!("../../../skills/ponytail-debt/SKILL.md"),
    include_str!("../../../skills/ponytail-gain/SKILL.md"),
    HELP,
];
const HELP: &str = include_str!("../../../skills/ponytail-help/SKILL.md");

/// The help skill, without the line that tells a model to show it.
pub fn help_card() -> &'static str {
    split(HELP).1.trim().split_once("\n\n").unwrap_or_default().1
}

/// The front matter with its fences, and the body. A text that opens with a plain `---` rule has no front matter.
pub fn split(text: &str) -> (&str, &str) {
    let mut lines = text.trim_start().split_inclusive('\n');
    let mut end = text.len() - text.trim_start().len();
    let mut next = || lines.next().inspect(|line| end += line.len()).map(str::trim_end);
    let is_key = |line: &str| line.split_once(':').is_some_and(|(key, _)| !key.contains(' '));
    if next() != Some("---") {
        return ("", text);
    }
    let (mut has_key, mut empty) = (false, true);
    loop {
        match next() {
            Some("---") if has_key || empty => return text.split_at(end),
            Some("---") | None => return ("", text),
            Some(line) => (has_key, empty) = (has_key || is_key(line), false),
        }
    }
}

pub fn companions() -> Vec<Skill> {
    let skill = |text: &str| {
        let (front, body) = split(text);
        let field = |key| front.lines().find_map(|line| line.strip_prefix(key)).unwrap_or_default().into();
        Skill {
            name: field("name: "),
            description: field("description: "),
            body: body.trim().into(),
            text: text.into(),
        }
    };
    COMPANIONS.map(skill).into()
}
