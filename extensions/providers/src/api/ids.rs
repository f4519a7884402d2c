//! Gives each call of a turn an id of its own that the API accepts.

use std::borrow::Cow;
use std::collections::HashSet;

use serde_json::Value;

use super::Turn;
use super::layout::IdRule;

const ALPHABET: &[u8; 62] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
/// Mistral takes exactly nine letters or digits, and every other API takes those too.
const LENGTH: usize = 9;

/// Replaces each id that is missing, illegal or an earlier call's.
pub(super) fn assign(turn: &mut Turn<'_>, rule: IdRule, response: &Value) {
    let foreign = turn.foreign_ids.iter().filter_map(|id| id.as_str());
    let mut taken: HashSet<_> = foreign.map(str::to_owned).collect();
    let mut lacking = Vec::new();
    for call in &mut turn.calls {
        let keeps = match &*call.id {
            Value::Null => matches!(rule, IdRule::Optional),
            Value::String(id) => is_legal(id, rule) && taken.insert(id.clone()),
            _ => false,
        };
        if !keeps {
            lacking.push(call);
        }
    }
    if !lacking.is_empty() {
        let free = generate(response).filter(|id| taken.insert(id.clone()));
        for (call, id) in lacking.into_iter().zip(free) {
            call.id = Cow::Owned(id.into());
        }
    }
}

fn is_legal(id: &str, rule: IdRule) -> bool {
    !id.trim().is_empty()
        && match rule {
            IdRule::Optional | IdRule::Required => true,
            IdRule::Restricted {
                punctuation,
                max_length,
            } => {
                let allowed = |c: char| c.is_ascii_alphanumeric() || punctuation.contains(c);
                id.len() <= max_length && id.chars().all(allowed)
            }
        }
}

/// Ids that depend only on the response: `calls` and `reply` must agree, and turns should differ.
pub(super) fn generate(response: &Value) -> impl Iterator<Item = String> + use<> {
    let seed = hash(response);
    (0..u64::MAX).map(move |count| {
        let mut bits = mix(seed, &count.to_le_bytes());
        let letter = |_| {
            let letter = ALPHABET[(bits % 62) as usize];
            bits /= 62;
            char::from(letter)
        };
        (0..LENGTH).map(letter).collect()
    })
}

/// The order of keys does not count, since a store may change it between `calls` and `reply`.
fn hash(value: &Value) -> u64 {
    match value {
        Value::Object(fields) => (fields.iter())
            .map(|(key, field)| mix(hash(field), key.as_bytes()))
            .fold(0, u64::wrapping_add),
        Value::Array(items) => {
            (items.iter()).fold(1, |sum, item| mix(sum, &hash(item).to_le_bytes()))
        }
        Value::String(text) => mix(2, text.as_bytes()),
        scalar => mix(3, scalar.to_string().as_bytes()),
    }
}

/// This is FNV-1a. The standard hasher may change between releases, and a stored response's ids must not.
fn mix(seed: u64, bytes: &[u8]) -> u64 {
    (seed.to_le_bytes().iter().chain(bytes)).fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
        (hash ^ u64::from(*byte)).wrapping_mul(0x0100_0000_01b3)
    })
}
