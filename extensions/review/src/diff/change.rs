use std::fmt;

use serde::Serialize;
use serde_json::Value;

/// What a change means to callers, gravest first.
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
    tool: String,
    impact: Impact,
    message: String,
}

impl Change {
    pub(super) fn new(tool: &str, impact: Impact, message: String) -> Self {
        Self {
            tool: tool.to_owned(),
            impact,
            message,
        }
    }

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

/// The changes to a tool that is known from the context.
pub(super) type Notes = Vec<(Impact, String)>;

pub(super) fn breaking_if(breaks: bool) -> Impact {
    if breaks {
        Impact::Breaking
    } else {
        Impact::Compatible
    }
}

/// Words for a keyword that came, went or changed.
pub(super) fn altered(key: &str, old: Option<&Value>, new: Option<&Value>) -> String {
    let quoted = |text: &str| Value::from(text).to_string();
    match (old, new) {
        (Some(Value::String(old)), Some(Value::String(new))) => {
            let (old, new) = differing(old, new);
            format!(
                "`{key}` went from {} to {}",
                short(quoted(&old)),
                short(quoted(&new))
            )
        }
        (Some(old), Some(new)) => format!("`{key}` went from {} to {}", short(old), short(new)),
        (Some(old), None) => format!("`{key}` was removed (it was {})", short(old)),
        (None, Some(new)) => format!("`{key}` was added: {}", short(new)),
        (None, None) => format!("`{key}` changed"),
    }
}

/// Skips a long common start, so that the difference survives shortening.
fn differing(old: &str, new: &str) -> (String, String) {
    const CONTEXT: usize = 30;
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
    (rest(old), rest(new))
}

pub(super) fn short(value: impl fmt::Display) -> String {
    let text = value.to_string();
    match text.char_indices().nth(120) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}
