//! The order of the rooms in `src/lib.rs`.

use std::fs;
use std::path::Path;

const FLOORS: [&str; 8] =
    ["text", "files", "settings", "rules", "session", "harness", "gate hook mcp scan setup", "bindings"];

fn source(path: &Path) -> String {
    match fs::read_dir(path) {
        Ok(entries) => entries.map(|entry| source(&entry.unwrap().path())).collect(),
        Err(_) => fs::read_to_string(path).unwrap(),
    }
}

#[test]
fn a_room_uses_only_those_before_it() {
    for (floor, rooms) in FLOORS.iter().enumerate() {
        for room in rooms.split(' ') {
            let source = source(&Path::new("src").join(room));
            for other in FLOORS[floor..].iter().flat_map(|rooms| rooms.split(' ')).filter(|other| *other != room) {
                assert!(!source.contains(&format!("crate::{other}")), "{room} uses {other}");
            }
        }
    }
}
