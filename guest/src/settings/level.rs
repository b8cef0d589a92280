//! The levels, and how they are spelled and shown.

use crate::Level;
use crate::text::excerpt;
use std::fmt;

impl Level {
    pub const ALL: [Self; 5] = [Self::Off, Self::Lite, Self::Full, Self::Ultra, Self::Review];
    /// Those that have lines of their own in the rules.
    pub const GRADED: [Self; 3] = [Self::Lite, Self::Full, Self::Ultra];

    pub fn name(self) -> &'static str {
        match self {
            Self::Off => "off",
            Self::Lite => "lite",
            Self::Full => "full",
            Self::Ultra => "ultra",
            Self::Review => "review",
        }
    }

    pub fn parse(text: &str) -> Result<Self, String> {
        let named = |level: &Self| text.trim().eq_ignore_ascii_case(level.name());
        Self::ALL
            .into_iter()
            .find(named)
            .ok_or_else(|| format!("\"{}\" is not a level; use lite, full, ultra, off or review", excerpt(text)))
    }

    pub fn parse_default(text: &str) -> Result<Self, String> {
        let level = Self::parse(text).ok().filter(|level| *level != Self::Review);
        level.ok_or_else(|| format!("\"{}\" is not a default level; use lite, full, ultra or off", excerpt(text)))
    }

    pub fn badge(self, color: bool) -> String {
        let badge = match self {
            Self::Off => return String::new(),
            Self::Full => "[PONYTAIL]".into(),
            _ => format!("[PONYTAIL:{}]", self.name().to_ascii_uppercase()),
        };
        let (green, amber) = (108, 173);
        let shade = if self == Self::Ultra { amber } else { green };
        if color { format!("\x1b[38;5;{shade}m{badge}\x1b[0m") } else { badge }
    }
}

impl fmt::Display for Level {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(self.name())
    }
}

impl serde::Serialize for Level {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}

impl<'de> serde::Deserialize<'de> for Level {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::parse(&String::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
