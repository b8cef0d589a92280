//! The syntax of config.json: JSON with comments and trailing commas.

use crate::Level;
use crate::json::MAX_DEPTH;
use jsonc_parser::ast::{Object, Value as Node};
use jsonc_parser::common::Ranged;
use serde_json::{Map, Value};

pub const FILE: &str = "config.json";
const KEY: &str = "defaultMode";

/// None for a file that is empty or all comments. A syntax error names the line.
fn syntax(text: &str) -> Result<Option<Object<'_>>, String> {
    match jsonc_parser::parse_to_ast(text, &Default::default(), &Default::default())
        .map_err(|error| error.to_string())?
        .value
    {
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

pub fn parse(text: &str) -> Result<Map<String, Value>, String> {
    let mut keys = Map::new();
    for property in syntax(text)?.into_iter().flat_map(|object| object.properties) {
        keys.insert(property.name.into_string(), property.value.into());
    }
    Ok(keys)
}

/// `text` with the default set. It is one splice, so every other byte stays as it was.
pub fn with_default(text: &str, level: Level) -> Result<String, String> {
    let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
    let Some(object) = syntax(text)? else {
        let gap = if text.is_empty() || text.ends_with('\n') { "" } else { newline };
        return Ok(format!("{text}{gap}{{{newline}  \"{KEY}\": \"{level}\"{newline}}}{newline}"));
    };
    // Of two equal keys the last counts.
    if let Some(property) = object.properties.iter().rfind(|property| property.name.as_str() == KEY) {
        return Ok(format!("{}\"{level}\"{}", &text[..property.value.start()], &text[property.value.end()..]));
    }
    let (before, inside) = text.split_at(object.start() + 1);
    let indent = &inside[..inside.len() - inside.trim_start().len()];
    let comma = if object.properties.is_empty() { "" } else { "," };
    Ok(format!("{before}{indent}\"{KEY}\": \"{level}\"{comma}{inside}"))
}
