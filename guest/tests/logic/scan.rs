use ponytail_guest::scan::{name_map, note, shortcuts, wants};
use ponytail_guest::wit::scan::Task;

fn notes(task: &Task, files: &[(&str, &str)]) -> Vec<String> {
    files.iter().filter(|(path, _)| wants(task, path)).map(|(path, text)| note(task, path, Some(text))).collect()
}

fn debt(path: &str, text: &str) -> Vec<(u32, String, Option<String>)> {
    let found = shortcuts(&notes(&Task::Debt("ponytail".into()), &[(path, text)]));
    found.into_iter().map(|it| (it.line, it.limit, it.upgrade)).collect()
}

#[test]
fn a_shortcut_is_found_in_any_comment() {
    for (path, comment) in [
        ("a.py", "x = 1  # ponytail: one lock; shard it"),
        ("a.py", "\"\"\"ponytail: one lock; shard it\"\"\""),
        ("a.ts", "const a = /\"/; // shortcut: one lock; shard it"),
        ("a.tsx", "{/* ponytail: one lock; shard it */}"),
        ("a.rs", "fn f<'a>() {} /// ponytail: one lock;\r\n"),
        ("a.java", "/** ponytail: one\n * lock; shard it\n */"),
        ("a.go", "// ponytail: one lock;\r\n// shard it\r\nvar a"),
        ("a.sql", "-- Ponytail: one lock; shard it"),
        ("a.lua", "--[[ ponytail: one lock; shard it ]]"),
        ("a.html", "<!-- ponytail: one lock; shard it -->"),
        ("a.clj", ";; ponytail: one lock; shard it"),
        ("a.ps1", "<# ponytail： one lock； shard it #>"),
        ("Dockerfile", "# ponytail: one lock -> shard it"),
    ] {
        let upgrade = comment.contains("shard").then(|| "shard it".into());
        assert_eq!(debt(path, &format!("\r\n{comment}")), [(2, "one lock".into(), upgrade)], "{comment}");
    }
}

#[test]
fn strings_prose_and_our_own_files_hold_none() {
    for (path, text) in [
        ("a.py", "a = '# ponytail: x; y'\nb = '''\n# ponytail: x; y\n'''"),
        ("a.js", "const a = `\n// ponytail: x; y`, b = \"// ponytail: x\";"),
        ("a.rs", "let a = r#\"// ponytail: x; y\"#;"),
        ("a.sh", "cat <<END\n# ponytail: x; y\nEND\n"),
        ("a.js", "// the keyboard shortcut: ctrl-k; or the ponytail: menu"),
        ("a.md", "ponytail: x; y\n```\n<!-- ponytail: x; y -->\n```\nb <!-- ponytail: main -->\n<!-- ponytail:end -->"),
        ("node_modules/a.js", "// ponytail: x; y"),
        ("a.min.js", "// ponytail: x; y"),
    ] {
        assert_eq!(debt(path, text), [], "{text}");
    }
}

#[test]
fn the_map_holds_what_other_files_use_in_each_language() {
    for (path, offers, user, uses, expected) in [
        ("utils.py", "def slug(a): pass\ndef lone(): pass", "a.py", "from utils import slug", "slug"),
        (
            "lib/text.ts",
            "export const slug = 1, b = 2;\nexport function lone() {}",
            "a.ts",
            "import { slug } from './lib/text.js';",
            "slug",
        ),
        ("text.js", "module.exports = { slug, lone };", "a.js", "const { slug } = require('./text');", "slug"),
        ("src/text.rs", "pub fn slug() {}\npub fn lone() {}", "src/a.rs", "use crate::text::{slug};", "slug"),
        ("text/text.go", "func Slug() {}\nfunc Lone() {}", "a.go", "var a = text.Slug()", "Slug"),
        (
            "Text.java",
            "public class Text {\n  public static int slug() {}\n}",
            "A.java",
            "class A { int a = Text.slug(); }",
            "Text, slug",
        ),
        (
            "Text.cs",
            "public static class Text {\n  public static int Slug() {}\n}",
            "A.cs",
            "var a = Text.Slug();",
            "Text, Slug",
        ),
        ("text.rb", "module Text\n  def self.slug(a)\n  end\nend", "a.rb", "Text.slug(1)", "Text, slug"),
        ("text.php", "<?php\nfunction slug($a) {}\nfunction lone() {}", "a.php", "<?php echo slug(1);", "slug"),
    ] {
        let map = name_map(&notes(&Task::Names, &[(path, offers), (user, uses)]), 2000);
        assert_eq!(map.lines().skip(2).collect::<Vec<_>>(), [format!("- {path}: {expected}")]);
    }
}

#[test]
fn the_map_ranks_by_users_leaves_tests_out_and_keeps_to_its_size() {
    let (rare, common) = ("from a import rare", "from z import common");
    let files = [
        ("a.py", "def rare(): 0"),
        ("z.py", "def common(): 0"),
        ("b.py", rare),
        ("c.py", common),
        ("d.py", common),
        ("test_a.py", rare),
        ("tests/b.py", rare),
    ];
    let notes = notes(&Task::Names, &files);
    assert!(name_map(&notes, 2000).ends_with("\n- z.py: common\n- a.py: rare"));
    let short = name_map(&notes, 85);
    assert!(short.ends_with("\n- z.py: common") && short.chars().count() <= 85, "{short}");
}
