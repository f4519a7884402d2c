//! Equality as JSON Schema means it: `1` is `1.0`, and the order of keys does not count.

use std::hash::{Hash, Hasher};

use super::tree::{Json, Members};

impl PartialEq for Json<'_> {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a.compare(*b).is_eq(),
            (Self::String(a), Self::String(b)) => a == b,
            (Self::Array(a), Self::Array(b)) => a == b,
            (Self::Object(a), Self::Object(b)) => a.len() == b.len() && sorted(a) == sorted(b),
            _ => false,
        }
    }
}

impl Eq for Json<'_> {}

impl Hash for Json<'_> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::mem::discriminant(self).hash(state);
        match self {
            Self::Null => {}
            Self::Bool(value) => value.hash(state),
            Self::Number(number) => {
                // Large integers can share a float, and fractions an integer part, so both are hashed.
                let float = number.as_f64() + 0.0;
                (float.to_bits(), number.digits()).hash(state);
            }
            Self::String(text) => text.hash(state),
            Self::Array(items) => items.hash(state),
            Self::Object(members) => sorted(members).hash(state),
        }
    }
}

fn sorted<'m, 'a>(members: &'m Members<'a>) -> Vec<(&'m str, &'m Json<'a>)> {
    let mut sorted: Vec<_> = members.iter().map(|(key, value)| (&**key, value)).collect();
    sorted.sort_unstable_by_key(|(key, _)| *key);
    sorted
}
