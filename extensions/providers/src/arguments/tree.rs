//! JSON that keeps each scalar as it was written, which a `Value` does not.

use std::collections::HashSet;
use std::fmt;

use serde::de::{Deserializer, MapAccess, Visitor};
use serde_json::Value;
use serde_json::value::RawValue;

/// This is serde_json's own recursion limit.
pub(super) const MAX_DEPTH: usize = 128;

pub(super) enum Tree<'a> {
    Scalar(&'a str),
    List(Vec<Tree<'a>>),
    Object(Vec<(String, Tree<'a>)>),
}

impl<'a> Tree<'a> {
    /// `None` unless the text is one JSON value with no key given twice.
    pub(super) fn parse(text: &'a str) -> Option<Self> {
        Self::read(serde_json::from_str(text).ok()?, MAX_DEPTH)
    }

    fn read(raw: &'a RawValue, depth: usize) -> Option<Self> {
        let (text, depth) = (raw.get(), depth.checked_sub(1)?);
        if text.starts_with('[') {
            let items: Vec<&RawValue> = serde_json::from_str(text).ok()?;
            let items = items.into_iter().map(|item| Self::read(item, depth));
            items.collect::<Option<_>>().map(Self::List)
        } else if text.starts_with('{') {
            let entries = serde_json::Deserializer::from_str(text)
                .deserialize_map(EntriesVisitor)
                .ok()?;
            let mut seen = HashSet::new();
            if !entries.iter().all(|(key, _)| seen.insert(key)) {
                return None;
            }
            let entries = entries
                .into_iter()
                .map(|(key, value)| Some((key, Self::read(value, depth)?)));
            entries.collect::<Option<_>>().map(Self::Object)
        } else {
            Some(Self::Scalar(text))
        }
    }

    pub(super) fn get(&self, key: &str) -> Option<&Self> {
        let Self::Object(entries) = self else {
            return None;
        };
        entries
            .iter()
            .find(|(name, _)| name == key)
            .map(|(_, value)| value)
    }

    /// Its JSON type. An integer is a `number`.
    pub(super) fn type_name(&self) -> &'static str {
        match self {
            Self::List(_) => "array",
            Self::Object(_) => "object",
            Self::Scalar("null") => "null",
            Self::Scalar("true" | "false") => "boolean",
            Self::Scalar(text) if text.starts_with('"') => "string",
            Self::Scalar(_) => "number",
        }
    }

    /// An id that is unique within one tree.
    pub(super) fn id(&self) -> usize {
        std::ptr::from_ref(self).addr()
    }

    /// Whether a `Value` would hold it unchanged.
    pub(super) fn round_trips(&self) -> bool {
        match self {
            Self::List(items) => items.iter().all(Self::round_trips),
            Self::Object(entries) => entries
                .iter()
                .all(|(key, value)| !key.starts_with("$serde_json::") && value.round_trips()),
            Self::Scalar(text) if self.type_name() == "number" => {
                // A float holds any 15 digits.
                text.len() <= 15
                    || text
                        .parse::<Value>()
                        .is_ok_and(|number| number.to_string().as_str() == *text)
            }
            Self::Scalar(_) => true,
        }
    }
}

struct EntriesVisitor;

impl<'de> Visitor<'de> for EntriesVisitor {
    type Value = Vec<(String, &'de RawValue)>;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Self::Value, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect()
    }
}
