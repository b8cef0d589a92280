//! JSON from a harness, read one level at a time so that fields we do not need cost no memory.

use super::split::{Fault, MAX_DEPTH, split};
use serde::de::{Deserializer as _, IgnoredAny, Visitor};
use serde_json::Deserializer;
use std::borrow::Cow;
use std::fmt;

pub const MAX_BYTES: usize = 32 << 20;

/// Each key, with its value as JSON. A value is checked only when it is read.
#[derive(Default, Clone)]
pub struct Object<'a>(pub Vec<(Cow<'a, str>, &'a str)>);

/// For JSON that is passed on unread.
pub fn check(text: &str) -> Result<(), String> {
    serde_json::from_str(text.trim_start_matches('\u{feff}')).map(|IgnoredAny| ()).map_err(|error| error.to_string())
}

impl<'a> Object<'a> {
    /// A whole document, within the limits.
    pub fn parse(text: &'a str) -> Result<Self, String> {
        let text = text.trim_start_matches('\u{feff}');
        match (text.len() <= MAX_BYTES).then(|| Self::split(text)).ok_or("it is larger than 32 MiB")? {
            Ok(object) => Ok(object),
            Err(Fault::TooDeep) => Err(format!("it is nested more than {MAX_DEPTH} deep")),
            Err(Fault::Malformed) if text.trim_start().is_empty() => Err("it is empty".into()),
            Err(Fault::Malformed) => check(text).and(Err("it is not a JSON object".into())),
        }
    }

    pub fn read(text: &'a str) -> Option<Self> {
        Self::split(text).ok()
    }

    fn split(text: &'a str) -> Result<Self, Fault> {
        let (mut fields, mut key, mut is_sound) = (Vec::new(), None, true);
        split(text, *b"{}", &mut |part| match key.take() {
            Some(key) => fields.push((key, part)),
            None => {
                let plain =
                    part.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).filter(|name| !name.contains('\\'));
                key = plain.map(Cow::Borrowed).or_else(|| string(part).map(Cow::Owned));
                is_sound &= key.is_some();
            }
        })?;
        if is_sound && key.is_none() { Ok(Self(fields)) } else { Err(Fault::Malformed) }
    }

    /// Null counts as missing, and of two equal keys the last counts.
    pub fn get(&self, key: &str) -> Option<&'a str> {
        self.0.iter().rfind(|(name, _)| name == key).map(|(_, raw)| *raw).filter(|raw| *raw != "null")
    }

    /// Empty if it is missing, or no object.
    pub fn object(&self, key: &str) -> Self {
        self.get(key).and_then(Self::read).unwrap_or_default()
    }

    pub fn list(&self, key: &str) -> Option<Vec<&'a str>> {
        let mut items = Vec::new();
        split(self.get(key)?, *b"[]", &mut |item| items.push(item)).ok().map(|()| items)
    }

    pub fn objects(&self, key: &str) -> impl Iterator<Item = Self> + use<'a> {
        self.list(key).into_iter().flatten().filter_map(Self::read)
    }

    pub fn texts(&self, key: &str) -> Vec<String> {
        self.list(key).into_iter().flatten().filter_map(string).collect()
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        serde_json::from_str(self.get(key)?).ok()
    }

    pub fn text(&self, key: &str) -> Option<String> {
        string(self.get(key)?)
    }

    /// For a `value` that JSON writes with no escapes.
    pub fn is(&self, key: &str, value: &str) -> bool {
        self.get(key).and_then(|raw| raw.strip_prefix('"')?.strip_suffix('"')) == Some(value)
    }

    /// Whether an object is of this `type`. Writers put that key first, which saves reading the rest.
    pub fn is_of_type(&self, key: &str, kind: &str) -> bool {
        let first = self.get(key).and_then(|raw| raw.strip_prefix(r#"{"type":""#)?.split('"').next());
        first.map_or_else(|| self.object(key).is("type", kind), |first| first == kind)
    }

    pub fn is_true(&self, key: &str) -> bool {
        self.get(key).is_some_and(|raw| raw == "true")
    }

    /// A text without its middle, if it is longer than twice `each` bytes.
    pub fn ends(&self, key: &str, each: usize) -> Option<String> {
        const LONGEST_ESCAPE: usize = 6;
        let raw = self.get(key)?;
        if raw.len() <= 2 * each {
            return string(raw);
        }
        // A cut inside an escape or a character does not decode, so the next place is tried.
        let cuts = || (0..=LONGEST_ESCAPE).map(|shift| each - shift);
        let head = cuts().find_map(|cut| string(&format!("{}\"", raw.get(..cut)?)))?;
        let tail = cuts().find_map(|cut| string(&format!("\"{}", raw.get(raw.len() - cut..)?)))?;
        Some(format!("{head} {tail}"))
    }
}

/// Read as bytes, because serde refuses a string that JavaScript has cut in the middle of a surrogate pair.
fn string(json: &str) -> Option<String> {
    let mut json = Deserializer::from_str(json);
    let text = json.deserialize_bytes(Lossy).ok()?;
    json.end().ok().map(|()| text)
}

struct Lossy;

impl Visitor<'_> for Lossy {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        // The strict check is several times as fast.
        Ok(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into(), Into::into))
    }
}
