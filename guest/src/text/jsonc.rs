//! JSON as people write it, with comments and trailing commas. An edit is one splice, so every other byte stays.

use super::split::MAX_DEPTH;
use jsonc_parser::ast::{Object, Value as Node};
use jsonc_parser::common::Ranged;
use jsonc_parser::tokens::Token;
use jsonc_parser::{CollectOptions, ParseResult};
use serde_json::{Map, Value};

/// The parser ends a comment or counts a line only at LF. This keeps every offset.
fn with_line_feeds(text: &str) -> String {
    if text.contains('\n') { text.into() } else { text.replace('\r', "\n") }
}

fn tree(text: &str) -> Result<ParseResult<'_>, String> {
    let collect = CollectOptions { tokens: true, ..Default::default() };
    jsonc_parser::parse_to_ast(text, &collect, &Default::default()).map_err(|error| error.to_string())
}

/// None for a file that is empty or all comments. A syntax error names the line.
fn syntax(text: &str) -> Result<Option<Object<'_>>, String> {
    match tree(text)?.value {
        None => Ok(None),
        Some(node) if depth(&node) > MAX_DEPTH => Err(format!("it is nested more than {MAX_DEPTH} deep")),
        Some(Node::Object(object)) => Ok(Some(object)),
        Some(_) => Err("config must be an object, such as {\"defaultMode\": \"lite\"}".into()),
    }
}

fn depth(node: &Node) -> usize {
    match node {
        Node::Array(array) => 1 + array.elements.iter().map(depth).max().unwrap_or(0),
        Node::Object(object) => 1 + object.properties.iter().map(|property| depth(&property.value)).max().unwrap_or(0),
        _ => 0,
    }
}

/// The keys, in the order written.
pub fn parse(text: &str) -> Result<Map<String, Value>, String> {
    let mut keys = Map::new();
    for property in syntax(&with_line_feeds(text))?.into_iter().flat_map(|object| object.properties) {
        keys.insert(property.name.into_string(), property.value.into());
    }
    Ok(keys)
}

/// The value at the end of as many of the keys as lead anywhere, and the keys that are left.
fn descend<'a, 'k>(mut node: Node<'a>, mut keys: &'k [&'k str]) -> (Node<'a>, &'k [&'k str]) {
    while let (Node::Object(object), [key, rest @ ..]) = (&node, keys) {
        // Of two equal keys the last counts.
        let Some(property) = object.properties.iter().rfind(|property| property.name.as_str() == *key) else { break };
        (node, keys) = (property.value.clone(), rest);
    }
    (node, keys)
}

/// `text` with the JSON in `value` under these keys.
pub fn set(text: &str, keys: &[&str], value: &str) -> Result<String, String> {
    let source = with_line_feeds(text);
    let property = |keys: &[&str]| {
        let names: Vec<_> = keys.iter().map(|key| format!("{}: ", Value::from(*key))).collect();
        format!("{}{value}{}", names.join("{"), "}".repeat(keys.len() - 1))
    };
    let Some(object) = syntax(&source)? else {
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let gap = if text.is_empty() || text.ends_with('\n') { "" } else { newline };
        return Ok(format!("{source}{gap}{{{newline}  {}{newline}}}{newline}", property(keys)));
    };
    match descend(Node::Object(object), keys) {
        (old, []) => Ok(format!("{}{value}{}", &text[..old.start()], &text[old.end()..])),
        (Node::Object(object), rest) => {
            Ok(put_first(text, object.start(), &property(rest), object.properties.is_empty()))
        }
        (_, rest) => Err(format!("{} must be an object", keys[keys.len() - rest.len() - 1])),
    }
}

/// `text` with the JSON in `value` added to the list under these keys.
pub fn push(text: &str, keys: &[&str], value: &str) -> Result<String, String> {
    let source = with_line_feeds(text);
    match syntax(&source)?.map(|object| descend(Node::Object(object), keys)) {
        Some((Node::Array(list), [])) => Ok(put_first(text, list.start(), value, list.elements.is_empty())),
        Some((_, [])) => Err(format!("{} must be a list", keys.join("."))),
        _ => set(text, keys, &format!("[{value}]")),
    }
}

fn put_first(text: &str, bracket: usize, item: &str, alone: bool) -> String {
    let (before, inside) = text.split_at(bracket + 1);
    let indent = &inside[..inside.len() - inside.trim_start().len()];
    format!("{before}{indent}{item}{}{inside}", if alone { "" } else { "," })
}

/// `text` without the items under these keys that `is_ours` picks by key and value. A list's items have no key.
/// An object or a list that this leaves empty goes too, but for the outermost.
pub fn remove(text: &str, keys: &[&str], is_ours: &dyn Fn(&str, &Value) -> bool) -> Result<String, String> {
    let source = with_line_feeds(text);
    let items: Vec<_> = match syntax(&source)?.map(|object| descend(Node::Object(object), keys)) {
        Some((Node::Object(it), [])) => {
            it.properties.into_iter().map(|it| (it.range, it.name.into_string(), it.value)).collect()
        }
        Some((Node::Array(list), [])) => list.elements.into_iter().map(|it| (it.range(), String::new(), it)).collect(),
        _ => Vec::new(),
    };
    let Some((item, ..)) = items.iter().find(|(_, key, value)| is_ours(key, &value.clone().into())) else {
        return Ok(text.into());
    };
    if let ([_], [outer @ .., last]) = (&items[..], keys) {
        return remove(text, outer, &|key, _| key == *last);
    }
    let tokens = tree(&source)?.tokens.unwrap_or_default();
    let after = tokens.iter().find(|token| token.range.start >= item.end);
    let before = tokens.iter().rfind(|token| token.range.end <= item.start);
    let comma = [after, before].into_iter().flatten().find(|token| token.token == Token::Comma);

    let comma = comma.map_or(item.end..item.end, |comma| comma.range.start..comma.range.end);
    let space = text[..item.start].trim_end().len();
    // The line break that ends a comment must stay, if anything follows on our line.
    let follows_comment = before.is_some_and(|token| token.range.end < space);
    let item = if follows_comment { item.start } else { space }..item.end;
    let (first, last) = if comma.start < item.start { (comma, item) } else { (item, comma) };
    let edited = [&text[..first.start], &text[first.end..last.start], &text[last.end..]].concat();
    remove(&edited, keys, is_ours)
}

/// Nothing, in place of a text that holds no more than `skeleton` does.
pub fn unless_bare(text: String, skeleton: &str) -> String {
    if text.split_whitespace().collect::<String>() == skeleton { String::new() } else { text }
}
