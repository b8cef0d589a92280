//! The names that a source file offers to others.

use super::language::{Family, Language};
use super::lexer::{Kind, pieces};
use std::collections::HashSet;

/// The code without comments, and with strings emptied but for short ones that may name a module.
pub fn code(text: &str, language: &Language) -> String {
    let (mut code, mut done) = (String::with_capacity(text.len()), 0);
    for piece in pieces(text, language) {
        code += &text[done..piece.whole.start];
        if piece.kind == Kind::String {
            let is_path = |inside: &&str| {
                language.family == Family::Script && inside.len() < 200 && !inside.contains([' ', '\n', '"', '{'])
            };
            code.extend(["\"", text.get(piece.inside).filter(is_path).unwrap_or_default(), "\""]);
        }
        done = piece.whole.end;
    }
    code + &text[done..]
}

pub fn is_word(c: char) -> bool {
    c.is_ascii_alphanumeric() || c == '_' || c == '$' || !c.is_ascii()
}

pub fn words(text: &str) -> impl DoubleEndedIterator<Item = &str> {
    text.split(|c| !is_word(c)).filter(|word| !word.is_empty())
}

/// Each name, and whether it is known everywhere rather than through its file or its class.
pub fn offered(code: &str, family: Family) -> Vec<(&str, bool)> {
    let mut names: Vec<_> = code.lines().filter_map(|line| declared(line, family)).collect();
    if family == Family::Script {
        let lists = ["export {", "module.exports = {"].into_iter().flat_map(|opening| code.split(opening).skip(1));
        let own =
            lists.filter_map(|rest| rest.split_once('}')).filter(|(_, after)| !after.trim_start().starts_with("from"));
        let items = own
            .flat_map(|(list, _)| list.split(','))
            .filter_map(|item| words(item.split([':', '(']).next()?).next_back());
        names.extend(items.map(|name| (name, false)));
    }
    // Bundlers export under names of one or two letters.
    names.retain(|(name, _)| {
        !name.starts_with('_') && name.len() > 2 && name.len() < 80 && !["main", "default", "new"].contains(name)
    });
    let mut seen = HashSet::new();
    names.retain(|(name, _)| seen.insert(*name));
    names
}

fn declared(line: &str, family: Family) -> Option<(&str, bool)> {
    let is_outermost = !line.starts_with([' ', '\t']);
    if !is_outermost && matches!(family, Family::Python | Family::Rust | Family::Go) {
        return None;
    }
    let head: Vec<_> = words(line.split(['(', '=', '{']).next()?).take(8).collect();
    let after = |keywords: &str| {
        let is_keyword = |word: &&str| keywords.split(' ').any(|keyword| keyword == *word);
        head.iter().copied().skip_while(|word| !is_keyword(word)).find(|word| !is_keyword(word))
    };
    let is_public = !head.iter().any(|word| ["private", "protected"].contains(word));
    let member = || {
        head.last()
            .copied()
            .filter(|_| is_public && head.contains(&"static") && line.contains('(') && !line.contains(" = "))
    };
    let local = |name: Option<_>| Some((name?, false));
    match (family, *head.first()?) {
        (Family::Python, "def" | "async" | "class") => local(after("def class")),
        (Family::Python, name) => {
            local(Some(name).filter(|_| line.contains('=') && !name.contains(char::is_lowercase)))
        }
        (Family::Script, "export") => local(after("function class const let var enum interface type")),
        (Family::Script, "exports" | "module") => local(after("exports").filter(|_| is_outermost)),
        (Family::Rust, "macro_rules") => Some((after("macro_rules")?, true)),
        (Family::Rust, "pub") => {
            let rest =
                line.strip_prefix("pub(").and_then(|rest| rest.split_once(')')).map_or(&line[3..], |(_, rest)| rest);
            let is_keyword = |word: &&str| {
                "async unsafe extern fn struct enum trait type const static".split(' ').any(|it| it == *word)
            };
            local(words(rest).next().filter(is_keyword).and_then(|_| words(rest).find(|word| !is_keyword(word))))
        }
        (Family::Go, "func" | "type" | "var" | "const") => local(head.get(1).copied()),
        (Family::Classes, "import" | "using" | "return" | "where") => None,
        (Family::Classes, _) => {
            let kind = after("class interface enum record struct object")
                .filter(|name| is_public && name.starts_with(char::is_uppercase));
            let function = || after("fun").and(head.last().copied()).filter(|_| is_outermost && is_public);
            // C# calls an extension method without its class.
            kind.or_else(function).map(|name| (name, true)).or_else(|| Some((member()?, line.contains("(this "))))
        }
        (Family::Ruby, "class" | "module") => Some((words(line.split('<').next()?).skip(1).last()?, true)),
        (Family::Ruby, "def") if head.get(1) == Some(&"self") => local(head.get(2).copied()),
        (Family::Ruby, "def") => Some((*head.get(1).filter(|_| is_outermost)?, true)),
        (Family::Php, "class" | "final" | "abstract" | "interface" | "trait" | "enum" | "readonly" | "function")
            if !head[1..].contains(&"function") =>
        {
            Some((after("class interface trait enum function")?, true))
        }
        (Family::Php, _) => local(member().filter(|_| head.contains(&"function"))),
        _ => None,
    }
}
