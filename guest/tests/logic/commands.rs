use ponytail_guest::Level::{Full, Lite, Off, Review, Ultra};
use ponytail_guest::rules::command::{Command, Command::*, parse};

#[track_caller]
fn assert_all(prompts: &[&str], expected: Option<Command>) {
    for prompt in prompts {
        assert_eq!(parse(prompt).map(|(command, _)| command), expected, "{prompt:?}");
    }
}

#[test]
fn the_command_table() {
    for (word, level) in
        [("lite", Lite), ("full", Full), ("ultra", Ultra), ("off", Off), ("stop", Off), ("review", Review)]
    {
        for name in ["/ponytail", "@ponytail", "$ponytail", "/ponytail:ponytail", "$ponytail:ponytail"] {
            assert_all(&[&format!("{name} {word}")], Some(Switch(level)));
        }
    }
    assert_all(&["/ponytail", "/ponytail status", "/ponytail?"], Some(Status));
    assert_all(&["/ponytail default lite"], Some(SetDefault(Lite)));
    assert_all(&["/ponytail default"], Some(ShowDefault));
    assert_all(&["/ponytail-review", "/ponytail:ponytail-review src/a.js", "/skill:ponytail-review"], Some(ReviewOnce));
    assert_all(
        &["/ponytail fix the login bug", "/ponytail off-by-one in the loop", "/ponytail default export is wrong"],
        Some(Task),
    );
    assert_all(&["/ponytail 修复登录问题"], Some(Task));
}

#[test]
fn on_help_stop_and_status_are_commands_only_alone() {
    assert_all(&["/ponytail on", "$ponytail ON!"], Some(On));
    assert_all(&["/ponytail help"], Some(Help));
    let tasks =
        ["stop the server leaking", "status page is down", "on load, fetch it", "help me rename this", "fill the form"];
    tasks.iter().for_each(|task| assert_eq!(parse(&format!("/ponytail {task}")), Some((Task, *task))));
    assert_all(&["@ponytail can you look"], Some(Mention));
    assert_eq!(parse("/ponytail review a.js"), Some((ReviewOnce, "a.js")));
    assert!(matches!(parse("/ponytail ulrta fix it"), Some((Mistake(_), "fix it"))));
}

#[test]
fn case_spacing_quotes_punctuation_and_width_do_not_matter() {
    let prompts = [
        "  /PonyTail \t ULTRA \r\n",
        "\"/ponytail ultra\"",
        "`/ponytail ultra`",
        "(/ponytail ultra)",
        "/ponytail [ultra]",
        "/ponytail ultra!",
        "/ponytail: ultra.",
        "“/ponytail ultra”",
        "「/ponytail ultra」。",
        "／ｐｏｎｙｔａｉｌ　ｕｌｔｒａ",
        "/ponytail\u{a0}ultra",
        "\u{feff}/ponytail ultra",
        "/ponytail ultra؟",
    ];
    assert_all(&prompts, Some(Switch(Ultra)));
}

#[test]
fn stop_phrases_count_only_as_the_whole_message() {
    assert_all(
        &["stop ponytail", "Normal Mode.", "\"stop  ponytail!\"", "ｓｔｏｐ　ｐｏｎｙｔａｉｌ。"],
        Some(Switch(Off)),
    );
    assert_all(
        &[
            "please stop ponytail",
            "stop ponytail from loading",
            "normal mode is broken in vim",
            "stop ponytails",
            "stop",
        ],
        None,
    );
}

#[test]
fn other_text_is_no_command() {
    assert_all(
        &[
            "",
            "ponytail ultra",
            "try /ponytail ultra",
            "/ponytails",
            "/ponytail/src is empty",
            "@ponytail.md",
            "./ponytail off",
            "/ponytail-audit",
        ],
        None,
    );
}

#[test]
fn a_mistake_lists_the_valid_levels() {
    for prompt in ["/ponytail ulrta", "/ponytail default review"] {
        assert!(matches!(parse(prompt), Some((Mistake(why), "")) if why.contains("lite, full, ultra")), "{prompt}");
    }
}

#[test]
fn the_task_after_a_level_is_left_alone() {
    assert_eq!(parse("/ponytail ultra, Fix `a`\nand B."), Some((Switch(Ultra), "Fix `a`\nand B.")));
    assert_eq!(parse("/ponytail lite --help is wrong"), Some((Switch(Lite), "--help is wrong")));
    assert_eq!(parse("/ponytail ultra修复这个"), Some((Switch(Ultra), "修复这个")));
}
