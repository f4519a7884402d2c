use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};
use tool_schema::json::{rewrite_strings, rewrite_value_strings};

use super::content::Content;
use super::output::Output;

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
    /// Only the parts that the first release knows, since it skips a field that it does not know.
    Parts(Vec<Content>),
    /// Anything more. The first release cannot read this variant, so it refuses the call.
    Composite(Box<Composite>),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Composite {
    /// It is `Text`, `Json` or `Opaque`.
    pub(crate) value: Option<Body>,
    pub(crate) parts: Vec<Content>,
    pub(crate) meta: Option<Map<String, Value>>,
}

impl Composite {
    /// The value's text, if the model reads it, which it does unless a part is text.
    pub(crate) fn shown_value(&self) -> Option<&str> {
        let has_text = (self.parts.iter()).any(|part| matches!(part, Content::Text(_)));
        let text = self.value.as_ref()?.own_text();
        (!has_text && !text.is_empty()).then_some(text)
    }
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

    /// Takes the oldest variant that holds everything, so that older releases can replay it.
    pub(crate) fn from_output(value: Option<Self>, output: Output) -> Self {
        let (mut parts, meta) = (output.parts, output.meta);
        if value.is_some() {
            // A blank text must not hide the value from the model.
            parts.retain(|part| !matches!(part, Content::Text(text) if text.trim().is_empty()));
        }
        let is_basic = |part: &Content| match part {
            Content::Text(_) | Content::Image(_) => true,
            Content::Resource(resource) => resource.is_basic(),
            Content::Audio(_) => false,
        };
        match value {
            Some(value) if meta.is_none() && parts.is_empty() => value,
            None if meta.is_none() && parts.iter().all(is_basic) => Self::Parts(parts),
            value => Self::Composite(Box::new(Composite { value, parts, meta })),
        }
    }

    pub(crate) fn own_text(&self) -> &str {
        match self {
            Self::Unit => "Done.",
            Self::Text(text) | Self::Json(text) | Self::Opaque(text) => text,
            Self::Parts(_) | Self::Composite(_) => "",
        }
    }

    /// The result without its parts.
    pub(crate) fn value(&self) -> Option<&Self> {
        match self {
            Self::Parts(_) => None,
            Self::Composite(composite) => composite.value.as_ref(),
            value => Some(value),
        }
    }

    pub(crate) fn parts(&self) -> &[Content] {
        match self {
            Self::Parts(parts) => parts,
            Self::Composite(composite) => &composite.parts,
            _ => &[],
        }
    }

    /// Applies `apply` to every string but keys, types and Base64.
    pub(crate) fn rewrite(&mut self, apply: &mut impl FnMut(&mut String)) {
        let parts = match self {
            Self::Unit => return,
            Self::Text(text) | Self::Opaque(text) => return apply(text),
            Self::Json(text) => {
                *text = rewrite_strings(text, apply);
                return;
            }
            Self::Parts(parts) => parts,
            Self::Composite(composite) => {
                if let Some(value) = &mut composite.value {
                    value.rewrite(apply);
                }
                rewrite_value_strings(composite.meta.iter_mut().flat_map(Map::values_mut), apply);
                &mut composite.parts
            }
        };
        for part in parts {
            match part {
                Content::Text(text) => apply(text),
                Content::Resource(resource) => resource.rewrite(apply),
                Content::Image(_) | Content::Audio(_) => {}
            }
        }
    }
}
