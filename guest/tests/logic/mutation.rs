//! Runs each fuzz target on its seeds, which are lines of JSON strings, and on random splices of them.

use crate::targets;
use fastrand::Rng;

fn mutate(name: &str, target: fn(&str)) {
    let lines = std::fs::read_to_string(format!("tests/seeds/{name}.jsonl")).unwrap();
    let seeds: Vec<String> = lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    seeds.iter().for_each(|seed| target(seed));
    let mut rng = Rng::with_seed(1);
    for _ in 0..if name == "payloads" { 100 } else { 1000 } {
        let [mut text, other] = [(); 2].map(|()| rng.choice(&seeds).unwrap().chars().collect::<Vec<_>>());
        let (at, from) = (rng.usize(..=text.len()), rng.usize(..=other.len()));
        text.splice(at..text.len().min(at + rng.usize(..4)), other[from..].iter().copied().take(rng.usize(..8)));
        target(&String::from_iter(text));
    }
}

macro_rules! tests {
    ($($name:ident),*) => {$(
        #[test]
        fn $name() {
            mutate(stringify!($name), targets::$name);
        }
    )*};
}

tests!(
    commands,
    skill_filter,
    payloads,
    config_edits,
    gate_input,
    transcripts,
    scanned_files,
    mcp_messages,
    patterns,
    exports,
    objects
);
