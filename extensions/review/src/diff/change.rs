//! One change, its impact, and the wording that the comparisons share.

use std::fmt;

use serde::Serialize;
use serde_json::Value;
use tool_schema::text::truncate;

/// The most characters of a value that a message repeats.
const MAX_QUOTED: usize = 120;

/// What a change means to callers, the most severe first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Impact {
    /// A call that worked, or something that a caller relied on, may now fail.
    Breaking,
    /// Everything that worked still works.
    Compatible,
    /// Only words changed. A model may still choose differently.
    Wording,
}

impl fmt::Display for Impact {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Breaking => "breaking",
            Self::Compatible => "compatible",
            Self::Wording => "wording only",
        })
    }
}

/// One change to one tool.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Change {
    pub(super) tool: String,
    pub(super) impact: Impact,
    pub(super) message: String,
}

impl Change {
    /// The tool's name.
    pub fn tool(&self) -> &str {
        &self.tool
    }

    /// What it means to callers.
    pub fn impact(&self) -> Impact {
        self.impact
    }

    /// What changed, in words.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// The impact and the message of each change to one tool.
pub(super) type Changes = Vec<(Impact, String)>;

pub(super) fn breaking_if(breaks: bool) -> Impact {
    if breaks {
        Impact::Breaking
    } else {
        Impact::Compatible
    }
}

/// The message for a keyword that was added, removed or changed.
pub(super) fn describe(key: &str, old: Option<&Value>, new: Option<&Value>) -> String {
    match (old, new) {
        (Some(old), Some(new)) => {
            let (old, new) = skip_common_prefix(old, new);
            format!("`{key}` went from {} to {}", short(old), short(new))
        }
        (Some(old), None) => format!("`{key}` was removed (it was {})", short(old)),
        (None, Some(new)) => format!("`{key}` was added: {}", short(new)),
        (None, None) => format!("`{key}` changed"),
    }
}

/// Skips a long common prefix of two strings, so that the difference survives shortening.
fn skip_common_prefix(old: &Value, new: &Value) -> (Value, Value) {
    const CONTEXT: usize = 30;
    let (Value::String(old), Value::String(new)) = (old, new) else {
        return (old.clone(), new.clone());
    };
    let common = old
        .chars()
        .zip(new.chars())
        .take_while(|(a, b)| a == b)
        .count();
    let rest = |text: &str| match common {
        ..=CONTEXT => text.to_owned(),
        _ => std::iter::once('…')
            .chain(text.chars().skip(common - CONTEXT))
            .collect(),
    };
    (rest(old).into(), rest(new).into())
}

pub(super) fn short(value: impl fmt::Display) -> String {
    truncate(&value.to_string(), MAX_QUOTED)
}

/// The values as JSON with `separator` between them, shortened.
pub(super) fn short_list<'a>(
    values: impl IntoIterator<Item = &'a Value>,
    separator: &str,
) -> String {
    let values = values.into_iter().take(MAX_QUOTED);
    short(Vec::from_iter(values.map(Value::to_string)).join(separator))
}
