//! What each record writes for its harness. `UPDATE=1 cargo test` saves new snapshots.

use ponytail_guest::harness::{ALL, Files, Launch};
use std::{env, fs};

#[test]
fn each_manifest_matches_its_snapshot() {
    let launches =
        [("posix", Some("/a b/it's"), false), ("windows", Some(r"C:\a b\it's"), true), ("team", None, false)];
    for harness in ALL {
        let Some(hooks) = &harness.hooks else { continue };
        let mut text = String::new();
        let is_shared = ["claude", "codex", "copilot"].contains(&harness.name);
        for (title, folder, windows) in &launches[..2 + usize::from(is_shared)] {
            let launch = Launch { folder: folder.map(Into::into), windows: *windows };
            let files = match &harness.plugin.files {
                Files::Manifests(manifests) => manifests(&launch),
                _ => vec![("hooks", hooks.manifest(&launch, harness.name))],
            };
            for (path, content) in files {
                let line = content
                    .parse::<serde_json::Value>()
                    .map_or_else(|_| format!("{content:?}"), |json| json.to_string());
                if !text.contains(&line) {
                    text += &format!("# {title}: {path}\n{line}\n");
                }
            }
        }
        let file = format!("../tests/snapshots/{}.txt", harness.name);
        if env::var_os("UPDATE").is_some() {
            fs::write(&file, &text).unwrap();
        }
        assert_eq!(text, fs::read_to_string(&file).unwrap(), "{file}");
    }
}

#[cfg(unix)]
#[test]
fn bash_reads_a_windows_path_as_it_is() {
    let launch = Launch { folder: Some(r"C:\it's $HOME\‘a’".into()), windows: true };
    let script = format!("printf '%s|' {}", launch.in_bash(&["hook"]));
    let printed = std::process::Command::new("sh").args(["-c", &script]).output().unwrap().stdout;
    assert_eq!(String::from_utf8_lossy(&printed), "C:/it's $HOME/‘a’/bin/ponytail.exe|hook|");
}
