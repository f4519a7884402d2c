use std::borrow::Cow;

use super::number::Number;

/// An object's members, in the order sent. No key occurs twice.
pub(crate) type Members<'a> = Vec<(Cow<'a, str>, Json<'a>)>;

/// A JSON value.
#[derive(Debug, Clone, Default)]
#[expect(missing_docs, reason = "the variants are JSON's own types")]
pub enum Json<'a> {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(Cow<'a, str>),
    Array(Vec<Json<'a>>),
    Object(Members<'a>),
}

impl<'a> Json<'a> {
    /// The member of an object under `key`.
    pub fn get(&self, key: &str) -> Option<&Json<'a>> {
        match self {
            Self::Object(members) => member(members, key),
            _ => None,
        }
    }

    /// The text of a string.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// Whether this is `null`.
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    pub(crate) fn is_container(&self) -> bool {
        matches!(self, Self::Array(_) | Self::Object(_))
    }

    /// What it costs to copy or compare the value: a few steps a node, and one for 16 bytes of a string.
    pub(crate) fn weight(&self) -> usize {
        2 + match self {
            Self::String(text) => text.len() / 16,
            Self::Array(items) => items.iter().map(Self::weight).sum(),
            Self::Object(members) => members.iter().map(|(_, value)| 2 + value.weight()).sum(),
            _ => 0,
        }
    }

    /// Copies whatever is borrowed.
    pub fn into_owned(self) -> Json<'static> {
        match self {
            Self::Null => Json::Null,
            Self::Bool(value) => Json::Bool(value),
            Self::Number(number) => Json::Number(number),
            Self::String(text) => Json::String(text.into_owned().into()),
            Self::Array(items) => Json::Array(items.into_iter().map(Self::into_owned).collect()),
            Self::Object(members) => Json::Object(
                members
                    .into_iter()
                    .map(|(key, value)| (key.into_owned().into(), value.into_owned()))
                    .collect(),
            ),
        }
    }
}

#[inline]
pub(crate) fn member<'v, 'a>(members: &'v Members<'a>, key: &str) -> Option<&'v Json<'a>> {
    members
        .iter()
        .find(|(name, _)| same(name, key))
        .map(|(_, value)| value)
}

/// `a == b`. Keys are short, and for them a call to `memcmp` costs more than the comparing.
#[inline(always)]
pub(crate) fn same(a: &str, b: &str) -> bool {
    fn ends<const N: usize>(a: &[u8], b: &[u8]) -> bool {
        a.first_chunk::<N>() == b.first_chunk() && a.last_chunk::<N>() == b.last_chunk()
    }
    let (a, b) = (a.as_bytes(), b.as_bytes());
    a.len() == b.len()
        && match a.len() {
            4..8 => ends::<4>(a, b),
            8..=16 => ends::<8>(a, b),
            _ => a == b,
        }
}

/// With its `raw_value` or `arbitrary_precision` feature on, serde_json reads an object with such a
/// key as another value altogether, which the check would not have seen.
pub(super) fn is_reserved(key: &str) -> bool {
    key.starts_with("$serde_json::private::")
}
