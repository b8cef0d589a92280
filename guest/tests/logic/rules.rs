use crate::host::Host;
use ponytail_guest::Level;
use ponytail_guest::rules::{filter, report, skills};

fn render(mut host: Host, level: &str) -> (String, Vec<String>) {
    let report = host.drive(|disk| report::rules(disk, Some(level), false));
    (report.text, report.problems)
}

#[test]
fn each_level_has_its_header_and_only_its_own_row() {
    for level in Level::GRADED {
        let (text, _) = render(Host::default(), level.name());
        assert!(text.starts_with(&format!("PONYTAIL MODE ACTIVE — level: {level}\n\nWork as")));
        assert_eq!(text.matches("| **").count(), 1);
        assert!(text.contains(&format!("| **{level}** |")));
        assert!(text.len() <= 2600, "every request pays for these {} bytes", text.len());
        assert!(!text.contains(['<', '>']), "Gemini escapes angle brackets");
    }
}

#[test]
fn off_is_nothing_and_review_is_one_line() {
    assert_eq!(render(Host::default(), "off").0, "");
    let (text, _) = render(Host::default(), "review");
    assert!(matches!(text.lines().collect::<Vec<_>>()[..], [_, "", line] if line.contains("ponytail-review")));
}

#[test]
fn the_filter_drops_only_front_matter_and_other_levels() {
    let source = "---\nname: x\n---\n\n| **lite** | a |\n| **full** | b |\n- lite: \"c\"\n- full: \"d\"\n- lite: no quote\n| **other** | e |\n  kept  \n\n\nend";
    let expected = "| **full** | b |\n- full: \"d\"\n- lite: no quote\n| **other** | e |\n  kept  \n\n\nend";
    assert_eq!(filter(source, Level::Full, Some("ponytail"), false), expected);
    assert_eq!(filter(&source.replace('\n', "\r\n"), Level::Full, Some("ponytail"), false), expected);
}

#[test]
fn a_rows_level_is_its_first_whole_word() {
    let source = "| **lite (the default)** | a |\n| **lite-ish** | b |";
    assert_eq!(filter(source, Level::Full, None, false), "| **lite-ish** | b |");
}

#[test]
fn a_horizontal_rule_is_not_front_matter() {
    let source = "---\nBe brief.\n---\nAnd kind.";
    assert_eq!(filter(source, Level::Full, None, false), source);
}

#[test]
fn the_marker_can_be_renamed_or_dropped() {
    let with = |config: &str| render(Host::default().with("config/config.json", config), "full").0;
    assert!(with(r#"{"marker": "TODO"}"#).contains("`TODO: its limit;"));
    let without = with(r#"{"marker": false}"#);
    assert!(!without.contains("shortcut") && !without.contains("\n\n\n"));
}

#[test]
fn user_rules_replace_and_project_rules_follow() {
    let host = Host::default().with("config/rules.md", "Mine.").with("project/rules.md", "Ours.");
    assert_eq!(render(host, "lite"), ("PONYTAIL MODE ACTIVE — level: lite\n\nMine.\n\nOurs.".into(), vec![]));
}

#[test]
fn any_line_ending_gives_the_same_rules() {
    for ending in ["\n", "\r\n", "\r"] {
        let host =
            Host::default().with("config/rules.md", "---\na: b\n---\nOne.\n- full: \"no\"\nTwo.".replace('\n', ending));
        assert_eq!(render(host, "lite").0, "PONYTAIL MODE ACTIVE — level: lite\n\nOne.\nTwo.");
    }
}

#[test]
fn rules_that_cannot_be_used_fall_back_with_the_cause() {
    let (built_in, _) = render(Host::default(), "full");
    let files: [(&[u8], _); 4] = [
        (b"---\nname: x\n---\n", "no rules"),
        (b"caf\xe9", "not UTF-8"),
        (&[b'a'; 10_000], "10,000"),
        (&[b' '; 262_145], "256 KiB"),
    ];
    for (bytes, cause) in files {
        let (text, problems) = render(Host::default().with("config/rules.md", bytes), "full");
        assert_eq!(text, built_in);
        assert!(
            matches!(&problems[..], [only] if only.starts_with("config/rules.md") && only.contains(cause)),
            "{problems:?}"
        );
    }
}

#[test]
fn tags_and_not_english_decide_who_gets_a_line() {
    let source =
        "a <!-- ponytail: main -->\nb <!-- ponytail: subagent ultra -->\n| **ultra** (hard) | c |\nd <!-- mine -->";
    assert_eq!(filter(source, Level::Full, None, false), "a\nd <!-- mine -->");
    assert_eq!(filter(source, Level::Ultra, None, true), "b\n| **ultra** (hard) | c |\nd <!-- mine -->");
}

#[test]
fn the_other_skills_follow_the_agent_skills_format() {
    let skills = skills::companions();
    let names: Vec<_> = skills.iter().map(|skill| &skill.name).collect();
    assert_eq!(names, ["ponytail-review", "ponytail-audit", "ponytail-debt", "ponytail-gain", "ponytail-help"]);
    for skill in &skills {
        assert!(
            (1..=1024).contains(&skill.description.len()) && !skill.body.is_empty() && !skill.text.contains(['<', '>'])
        );
        let mut keys = skills::split(&skill.text).0.lines().filter_map(|line| Some(line.split_once(':')?.0));
        assert!(keys.all(|key| ["name", "description", "license"].contains(&key)), "{}", skill.name);
    }
}
