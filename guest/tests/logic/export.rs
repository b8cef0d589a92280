use crate::host::Host;
use ponytail_guest::export::{merge, rule_files};
use ponytail_guest::wit::setup::RuleFile;

fn file(target: &str, level: &str) -> RuleFile {
    Host::default().drive(|disk| rule_files(disk, ".", target, Some(level))).unwrap().remove(0)
}

#[test]
fn a_block_keeps_every_byte_round_it() {
    let (lite, ultra) = (file("agents", "lite"), file("agents", "ultra"));
    for before in [&b"# Mine"[..], b"\xef\xbb\xbf# Mine\r\n", b"caf\xe9\n", b"```\n<!-- ponytail:begin -->\n```\n"] {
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
        ("agents", "<!-- ponytail:begin -->\nMine.", "one block"),
        ("agents", "```\nMine.", "code fence"),
        ("agents", "M\0i\0", "not UTF-8"),
    ] {
        assert!(merge(&file(target, "full"), Some(existing.as_bytes())).unwrap_err().contains(cause), "{existing:?}");
    }
}
