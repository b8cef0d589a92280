use crate::host::Host;
use ponytail_guest::{Level, config, report};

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
        assert_eq!(config::with_default(before, Level::Lite).unwrap(), after);
    }
}
