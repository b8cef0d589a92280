//! The map: a repository's names by file, ranked by how many other files use them.

use super::language::{Family, Language};
use super::names;
use super::uses::{Use, uses};
use crate::text::{hash, printable};
use std::collections::HashMap;

pub const CHARACTERS: u32 = 2000;
const TITLE: &str = "Reusable names in this repository, most used first:";

/// Only a hash of each use is kept, so that the notes of a large repository stay small.
fn key((module, name): Use) -> u64 {
    // `string_utils.rb` holds `StringUtils`.
    let module: String = module.chars().filter(|c| !"_-".contains(*c)).collect();
    hash(&format!("{}.{name}", module.to_ascii_lowercase())) >> 16
}

/// Three lines: the path, each name with the keys that reach it, and the keys that the file uses.
pub fn note(path: &str, text: &str, language: &Language) -> String {
    let mut parts = path.rsplit('/');
    let (stem, folder) =
        (parts.next().and_then(|name| name.split('.').next()).unwrap_or_default(), parts.next().unwrap_or_default());
    let code = names::code(text, language);
    let offer = |(name, is_global): (&str, bool)| {
        let modules = match language.family {
            _ if is_global => vec![""],
            Family::Go => vec![folder],
            Family::Rust if folder == "src" => vec![stem, "crate"],
            // A folder's own module often passes on the names of its files.
            _ => vec![stem, folder],
        };
        modules.into_iter().fold(name.to_owned(), |offer, module| format!("{offer},{:x}", key((module, name))))
    };
    let offers: Vec<_> = names::offered(&code, language.family).into_iter().map(offer).collect();
    let keys: Vec<_> = uses(&code, language.family, folder).into_iter().map(|it| format!("{:x}", key(it))).collect();
    let mut used: Vec<&str> = keys.iter().map(String::as_str).collect();
    used.sort_unstable();
    format!("/{}\n{}\n{}", path.replace('\n', " "), offers.join(" "), used.join(" "))
}

pub fn name_map(notes: &[String], characters: u32) -> String {
    // By path, so that the order of the walk decides no tie.
    let mut notes: Vec<&str> = notes.iter().map(String::as_str).collect();
    notes.sort_unstable();
    let files = notes.iter().filter_map(|note| {
        let mut lines = note.strip_prefix('/')?.split('\n');
        Some((lines.next()?, lines.next()?, lines.next()?))
    });
    let number = |key: &str| u64::from_str_radix(key, 16).ok();
    // Each name as its count of users, its file and itself; and from each key to the names that it reaches.
    let (mut names, mut reach) = (Vec::new(), Vec::new());
    for (path, offers, _) in files.clone() {
        for (name, keys) in offers.split(' ').filter_map(|offer| offer.split_once(',')) {
            reach.extend(keys.split(',').filter_map(number).map(|key| (key, names.len())));
            names.push((0_u32, path, name));
        }
    }
    reach.sort_unstable();
    const MOST_ALIKE: usize = 16;
    let mut last_user = vec![""; names.len()];
    for (path, _, used) in files {
        let reached = |key: u64| {
            reach[reach.partition_point(|it| it.0 < key)..].iter().take_while(move |it| it.0 == key).take(MOST_ALIKE)
        };
        for &(_, at) in used.split(' ').filter_map(number).flat_map(reached) {
            names[at].0 += u32::from(names[at].1 != path && std::mem::replace(&mut last_user[at], path) != path);
        }
    }
    let mut ranks: Vec<_> =
        (0..names.len()).filter(|at| names[*at].0 > 0).map(|at| (u64::from(!names[at].0), at)).collect();
    ranks.sort_unstable();
    render(&ranks.iter().map(|(_, at)| names[*at]).collect::<Vec<_>>(), characters)
}

fn render(names: &[(u32, &str, &str)], characters: u32) -> String {
    // `check` reads the size back.
    let title = if characters == CHARACTERS { TITLE.into() } else { format!("{TITLE} <!-- {characters} -->") };
    let mut room = (characters as usize).saturating_sub(title.chars().count() + "\n\n".len());
    let (mut rows, mut row_of) = (Vec::<String>::new(), HashMap::new());
    for (_, path, name) in names {
        let addition =
            if row_of.contains_key(path) { format!(", {name}") } else { printable(&format!("\n- {path}: {name}")) };
        let Some(left) = room.checked_sub(addition.chars().count()) else { break };
        room = left;
        let row = *row_of.entry(path).or_insert(rows.len());
        rows.resize(rows.len().max(row + 1), String::new());
        rows[row] += &addition;
    }
    if rows.is_empty() { String::new() } else { format!("{title}\n{}", rows.concat()) }
}
