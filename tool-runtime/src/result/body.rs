use serde::{Deserialize, Serialize};

use super::output::Content;

/// A successful result. It is part of the stored format.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Body {
    Unit,
    /// A string.
    Text(String),
    /// Compact JSON. Most results go to the model just so, and never become a `Value`.
    Json(String),
    /// Text that is no value of the output schema.
    Opaque(String),
    Parts(Vec<Content>),
}

impl Body {
    pub(crate) fn from_json(json: String) -> Self {
        if json.starts_with('"')
            && let Ok(text) = serde_json::from_str(&json)
        {
            return Self::Text(text);
        }
        Self::Json(json)
    }

    pub(crate) fn own_text(&self) -> &str {
        match self {
            Self::Unit => "Done.",
            Self::Text(text) | Self::Json(text) | Self::Opaque(text) => text,
            Self::Parts(_) => "",
        }
    }
}
