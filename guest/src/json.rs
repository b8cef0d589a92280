//! JSON from a harness, read one level at a time so that fields we do not need cost no memory.

use serde::Deserializer as _;
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::fmt;

pub const MAX_BYTES: usize = 32 << 20;
pub const MAX_DEPTH: usize = 128;

#[derive(Default, Clone)]
pub struct Object<'a>(pub BTreeMap<String, &'a RawValue>);

impl<'a> Object<'a> {
    /// A whole document, within the limits.
    pub fn parse(text: &'a str) -> Result<Self, String> {
        if text.len() > MAX_BYTES {
            return Err("it is larger than 32 MiB".into());
        }
        let text = text.trim_start_matches('\u{feff}');
        if text.trim_start().is_empty() {
            return Err("it is empty".into());
        }
        if too_deep(text) {
            return Err(format!("it is nested more than {MAX_DEPTH} deep"));
        }
        serde_json::from_str(text).map(Self).map_err(|error| match error.classify() {
            // serde's own message would quote the value, however long.
            serde_json::error::Category::Data => "it is not a JSON object".into(),
            _ => error.to_string(),
        })
    }

    pub fn from_raw(raw: &'a RawValue) -> Option<Self> {
        serde_json::from_str(raw.get()).map(Self).ok()
    }

    /// Null counts as missing.
    pub fn get(&self, key: &str) -> Option<&'a RawValue> {
        self.0.get(key).copied().filter(|raw| raw.get() != "null")
    }

    pub fn object(&self, key: &str) -> Option<Self> {
        Self::from_raw(self.get(key)?)
    }

    pub fn list(&self, key: &str) -> Option<Vec<&'a RawValue>> {
        serde_json::from_str(self.get(key)?.get()).ok()
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        serde_json::from_str(self.get(key)?.get()).ok()
    }

    /// Read as bytes, because serde refuses a string that JavaScript has cut in the middle of a surrogate pair.
    pub fn text(&self, key: &str) -> Option<String> {
        serde_json::Deserializer::from_str(self.get(key)?.get()).deserialize_bytes(Lossy).ok()
    }
}

struct Lossy;

impl serde::de::Visitor<'_> for Lossy {
    type Value = String;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a string")
    }

    fn visit_bytes<E>(self, bytes: &[u8]) -> Result<String, E> {
        // The strict check is several times as fast.
        Ok(str::from_utf8(bytes).map_or_else(|_| String::from_utf8_lossy(bytes).into(), Into::into))
    }
}

/// serde_json sets no limit on the values that it skips.
fn too_deep(text: &str) -> bool {
    let (bytes, mut at, mut depth) = (text.as_bytes(), 0, 0_usize);
    while let Some(byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'[' | b'{' if depth == MAX_DEPTH => return true,
            b'[' | b'{' => depth += 1,
            b']' | b'}' => depth = depth.saturating_sub(1),
            b'"' => loop {
                let Some(found) = bytes.get(at..).and_then(|rest| memchr::memchr2(b'"', b'\\', rest)) else {
                    return false;
                };
                at += found + 1;
                if bytes[at - 1] == b'"' {
                    break;
                }
                at += 1;
            },
            _ => {}
        }
    }
    false
}

/// The start of a user's text, for quoting in a message.
pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}
