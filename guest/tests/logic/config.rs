use crate::host::Host;
use ponytail_guest::rules::report;
use ponytail_guest::{Level, settings};

fn default_with(bytes: impl AsRef<[u8]>) -> (String, Vec<String>) {
    let report = Host::default().with("config/config.json", bytes).drive(|disk| report::default_level(disk, None));
    (report.text, report.problems)
}

#[test]
fn a_file_as_people_save_it_reads_like_the_clean_one() {
    let clean = r#"{"defaultMode": "lite"}"#;
    let utf16 =
        |unit: fn(u16) -> [u8; 2]| format!("\u{feff}{clean}\r\n").encode_utf16().flat_map(unit).collect::<Vec<_>>();
    let texts = [
        &format!("\u{feff}{clean}"),
        "{\r\n\t\"defaultMode\": \" Lite \",\r\n}\r\n",
        "// mine\r{\"defaultMode\": \"lite\"}\r",
        "// mine\n{/* a */ 'defaultMode': 'LITE'}",
        "{defaultMode: \"lite\", marker: null}",
    ];
    for bytes in texts.map(Vec::from).into_iter().chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]) {
        assert_eq!(
            default_with(&bytes),
            ("PONYTAIL DEFAULT — level: lite (config/config.json)".into(), vec![]),
            "{bytes:?}"
        );
    }
}

#[test]
fn a_bad_file_gives_the_defaults_and_names_the_cause() {
    let deep = format!("{{\"a\": {}{}}}", "[".repeat(128), "]".repeat(128));
    for (text, cause) in [
        ("{\n\"defaultMode\": \"lite\n}", "line 2"),
        ("[]", "config must be an object"),
        (r#"{"defaultMode": "review"}"#, "use lite, full, ultra or off"),
        (r#"{"default_mode": "lite"}"#, "did you mean defaultMode"),
        (r#"{"subagentMatcher": "("}"#, "subagentMatcher"),
        (r#"{"gate": {"promote": 1}}"#, "unknown config key"),
        (&deep, "128 deep"),
    ] {
        let (answer, problems) = default_with(text);
        assert_eq!(answer, "PONYTAIL DEFAULT — level: full (built-in)");
        assert!(
            matches!(&problems[..], [only] if only.starts_with("config/config.json: ") && only.contains(cause)),
            "{problems:?}"
        );
    }
}

#[test]
fn saving_the_default_changes_no_other_byte() {
    for (before, after) in [
        ("", "{\n  \"defaultMode\": \"lite\"\n}\n"),
        ("// only this", "// only this\n{\n  \"defaultMode\": \"lite\"\n}\n"),
        ("{}", r#"{"defaultMode": "lite"}"#),
        (
            "{\r\n\t// why\r\n\t\"x\": 1.50,\r\n}",
            "{\r\n\t\"defaultMode\": \"lite\",\r\n\t// why\r\n\t\"x\": 1.50,\r\n}",
        ),
        (
            r#"{"a": {"defaultMode": 1}, "defaultMode": /* b */ "off"}"#,
            r#"{"a": {"defaultMode": 1}, "defaultMode": /* b */ "lite"}"#,
        ),
    ] {
        assert_eq!(settings::with_default(before, Level::Lite).unwrap(), after);
    }
}

fn settings(config: &str) -> settings::Settings {
    Host::default().with("project/config.json", config).drive(|disk| settings::Settings::load(disk, None))
}

#[test]
fn a_subagent_takes_the_first_level_that_matches_unless_its_parent_is_off() {
    let it =
        settings(r#"{"subagents": {"explore|plan": "off", "review": "lite", "e": "full"}, "subagentMatcher": "^b"}"#);
    let levels = ["Explore", "code-reviewer", "build", "x", ""].map(|kind| it.subagent_level(Level::Ultra, kind));
    assert_eq!(levels, [Level::Off, Level::Lite, Level::Ultra, Level::Off, Level::Ultra]);
    assert_eq!(it.subagent_level(Level::Off, "review"), Level::Off);
}

#[test]
fn a_matcher_may_look_around_and_a_hard_one_ends() {
    for (pattern, name, expected) in [
        ("^(?!explore)", "Explore", Level::Off),
        ("^(?!explore)", "builder", Level::Full),
        ("(?<=code-)review$", "code-review", Level::Full),
        ("(?<!code-)review$", "code-review", Level::Off),
        ("^(a+)+$", &format!("{}!", "a".repeat(100)), Level::Off),
    ] {
        let it = settings(&serde_json::json!({ "subagentMatcher": pattern }).to_string());
        assert_eq!((it.subagent_level(Level::Full, name), it.problems), (expected, vec![]), "{pattern}");
    }
    let refused = settings(&format!(r#"{{"subagentMatcher": "{}"}}"#, "(a?)".repeat(6000)));
    assert!(refused.problems[0].message.contains("longer than"));
    assert_eq!(refused.subagent_level(Level::Full, "b"), Level::Full);
}

#[test]
fn control_characters_are_spelled_out() {
    let it = settings(r#"{"defaultMode": "\u001b[2J", "\u001b[2J": 1}"#);
    for problem in [&it.problems[0], &it.unknown_keys[0]] {
        assert!(problem.message.contains("\\u001b[2J") && !problem.message.contains('\x1b'));
    }
}

#[test]
fn the_schema_allows_just_the_values_that_are_read() {
    let schema = settings::schema();
    for (key, form) in schema["properties"].as_object().unwrap().iter().filter(|(key, _)| *key != "$schema") {
        let kinds = form["type"].as_array().cloned().unwrap_or_else(|| vec![form["type"].clone()]);
        let sample = |kind: &serde_json::Value| match kind.as_str() {
            Some("boolean") => vec!["true".into(), "false".into()],
            Some("string") => vec!["\"word\"".into()],
            Some("object") => vec!["{}".into()],
            Some("array") => vec!["[]".into()],
            _ => form["enum"].as_array().unwrap().iter().map(ToString::to_string).collect(),
        };
        for value in kinds.iter().flat_map(sample) {
            let it = settings(&format!("{{\"{key}\": {value}}}"));
            assert_eq!((it.problems, it.unknown_keys), (vec![], vec![]), "{key}: {value}");
        }
        assert_eq!(settings(&format!("{{\"{key}\": [[]]}}")).problems.len(), 1, "{key}");
    }
}
