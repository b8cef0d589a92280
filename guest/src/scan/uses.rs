//! The names that a source file takes from others, each with the module or class that it is taken through.

use super::language::Family;
use super::names::{is_word, words};
use std::collections::{HashMap, HashSet};

/// A module's last name and a name in it. The module is empty for a name that is known everywhere.
pub type Use<'a> = (&'a str, &'a str);

/// The longest import statement that is read.
const LONGEST: usize = 4000;

/// `folder` is the name of the file's own.
pub fn uses<'a>(code: &'a str, family: Family, folder: &'a str) -> HashSet<Use<'a>> {
    let mut found = HashSet::new();
    // From each name that the file gives a module to the module's own.
    let mut modules = HashMap::new();
    match family {
        Family::Python => python(code, folder, &mut found, &mut modules),
        Family::Script => script(code, folder, &mut found, &mut modules),
        Family::Rust => rust(code, folder, &mut found),
        _ => {}
    }
    let imports_all = matches!(family, Family::Python | Family::Script);
    if imports_all {
        for dot in memchr::memchr_iter(b'.', code.as_bytes()).filter(|_| !modules.is_empty()) {
            let module = modules.get(code[..dot].rsplit(|c| !is_word(c)).next().unwrap_or_default());
            found.extend(module.copied().zip(code[dot + 1..].split(|c| !is_word(c)).next()));
        }
        return found;
    }
    let mut previous = ("", 0);
    for word in words(code) {
        let start = word.as_ptr() as usize - code.as_ptr() as usize;
        let (link, next) = (&code[previous.1..start], code.as_bytes().get(start + word.len()));
        let is_capital = |word: &str| word.starts_with(char::is_uppercase);
        if link == "::" || link == "." && (is_capital(previous.0) || family == Family::Go && is_capital(word)) {
            found.insert((previous.0, word));
        }
        match family {
            Family::Rust if next == Some(&b'!') => _ = found.insert(("", word)),
            Family::Go if link != "." && (is_capital(word) || next == Some(&b'(')) => _ = found.insert((folder, word)),
            Family::Rust | Family::Go => {}
            _ if is_capital(word) || next == Some(&b'(') && link != "->" && link != "." => _ = found.insert(("", word)),
            _ => {}
        }
        previous = (word, start + word.len());
    }
    found
}

/// The text after each statement that opens with this word.
fn statements<'a>(code: &'a str, opening: &'a str) -> impl Iterator<Item = &'a str> {
    let opens_line = move |at: &usize| {
        let lead = code.as_bytes()[at.saturating_sub(80)..*at]
            .rsplit(|byte| b"\n\r;".contains(byte))
            .next()
            .unwrap_or_default();
        [&b""[..], b"pub", b"pub(crate)"].contains(&lead.trim_ascii())
    };
    memchr::memmem::find_iter(code.as_bytes(), opening).filter(opens_line).map(move |at| {
        let rest = &code[at + opening.len()..];
        &rest[..rest.floor_char_boundary(LONGEST)]
    })
}

/// `a as b` and `a: b` give both names, and `a` gives it twice.
fn items(list: &str) -> impl Iterator<Item = (&str, &str)> {
    list.split(',').filter_map(|item| Some((words(item).find(|word| *word != "type")?, words(item).next_back()?)))
}

fn python<'a>(code: &'a str, folder: &'a str, found: &mut HashSet<Use<'a>>, modules: &mut HashMap<&'a str, &'a str>) {
    for (module, rest) in statements(code, "from ")
        .filter_map(|rest| rest.split_once(" import "))
        .filter(|(module, _)| !module.contains('\n'))
    {
        let list = rest.split(if rest.starts_with('(') { ')' } else { '\n' }).next().unwrap_or_default();
        for (name, alias) in items(list) {
            found.insert((words(module).next_back().unwrap_or(folder), name));
            modules.insert(alias, name);
        }
    }
    for item in statements(code, "import ").filter_map(|rest| rest.lines().next()).flat_map(|line| line.split(',')) {
        let module = item.split(" as ").next().and_then(|path| words(path).next_back());
        modules.extend(words(item).next_back().zip(module));
    }
}

fn script<'a>(code: &'a str, folder: &'a str, found: &mut HashSet<Use<'a>>, modules: &mut HashMap<&'a str, &'a str>) {
    let imports = statements(code, "import ")
        .filter_map(|rest| rest.split_once('"'))
        .filter(|(names, _)| names.trim_end().ends_with("from"));
    let imports = imports.map(|(names, rest)| (names.trim_end().trim_end_matches("from"), rest));
    let requires = memchr::memmem::find_iter(code.as_bytes(), " = require(\"").filter_map(|at| {
        let before = &code[code.ceil_char_boundary(at.saturating_sub(LONGEST))..at];
        let start = if before.ends_with('}') { before.rfind('{')? } else { before.rfind(' ')? };
        Some((&before[start..], code[at..].split_once('"')?.1))
    });
    for (names, rest) in imports.chain(requires) {
        let parts = rest.split('"').next().unwrap_or_default().rsplit('/').filter_map(|part| part.split('.').next());
        let module = parts.into_iter().find(|part| !["", "index"].contains(part)).unwrap_or(folder);
        let (whole, list) = names.split_once('{').unwrap_or((names, ""));
        found.extend(items(list).chain(items(whole)).map(|(name, _)| (module, name)));
        modules.extend(items(whole).map(|(_, alias)| (alias, module)));
    }
}

/// `a::b` is found like any other path. This adds the names in `a::{b, c}`.
fn rust<'a>(code: &'a str, folder: &'a str, found: &mut HashSet<Use<'a>>) {
    for tree in statements(code, "use ").filter_map(|rest| rest.split(';').next()) {
        let mut parents = Vec::new();
        for part in tree.split_inclusive(['{', ',', '}']) {
            let (first, last) = (words(part).next(), words(part).next_back().unwrap_or_default());
            found.extend(parents.last().copied().zip(first));
            found.extend((first == Some("super")).then_some((folder, last)));
            match part.chars().next_back() {
                Some('{') => parents.push(if last == "super" { folder } else { last }),
                Some('}') => _ = parents.pop(),
                _ => {}
            }
        }
    }
}
