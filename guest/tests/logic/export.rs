use crate::host::Host;
use ponytail_guest::setup::export::{merge, rule_files};
use ponytail_guest::wit::setup::RuleFile;

fn file(target: &str, level: &str) -> RuleFile {
    Host::default().drive(|disk| rule_files(disk, ".", target, Some(level))).unwrap().remove(0)
}

#[test]
fn a_block_keeps_every_byte_round_it() {
    let (lite, ultra) = (file("agents", "lite"), file("agents", "ultra"));
    let quoted = format!("````\n```\n{}````\n", lite.text);
    for before in [
        &b"# Mine"[..],
        b"\xef\xbb\xbf# Mine\r\n",
        b"caf\xe9\n",
        b"```\n~~~\n```\n",
        b"<!-- ponytail:begin -->\nAnother tool's.\n<!-- ponytail:end -->\n",
        quoted.as_bytes(),
    ] {
        let first = [merge(&lite, Some(before)).unwrap(), b"After.".into()].concat();
        let second = merge(&ultra, Some(&first)).unwrap();
        assert!(second.starts_with(before) && second.ends_with(b"\nAfter.") && second != first);
        assert_eq!(merge(&lite, Some(&second)).unwrap(), first);
    }
}

#[test]
fn what_could_lose_the_users_text_is_refused() {
    for (target, existing, cause) in [
        ("cursor", "Mine.", "did not write this file"),
        ("agents", ponytail_guest::rules::block::BEGIN, "one block"),
        ("agents", "```\nMine.", "code fence"),
        ("agents", "M\0i\0", "not UTF-8"),
    ] {
        assert!(merge(&file(target, "full"), Some(existing.as_bytes())).unwrap_err().contains(cause), "{existing:?}");
    }
}

#[test]
fn a_formatters_work_is_no_drift() {
    let full = file("agents", "full");
    let formatted =
        full.text.replace("|---|---|", "| -------- | ------ |").replace(":\n1.", ":\n\n1.").replace("\n2.", "\n1.");
    assert_ne!(formatted, full.text);
    assert_eq!(merge(&full, Some(formatted.as_bytes())).unwrap(), formatted.as_bytes());
    assert_eq!(merge(&full, Some(formatted.replace("least", "most").as_bytes())).unwrap(), full.text.as_bytes());
}
