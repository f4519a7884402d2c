//! Compares the items of lists and tuples, in either draft's spelling.

use serde_json::Value;

use super::{ANY, Comparer, Direction};
use crate::diff::change::describe;
use crate::keywords::items;

/// The schema that accepts no value.
static NONE: Value = Value::Bool(false);

impl<'a> Comparer<'a> {
    pub(super) fn items(&mut self, old: &'a Value, new: &'a Value, path: &str) {
        let mixes_drafts = |it: &Value| it["items"].is_array() && it.get("prefixItems").is_some();
        if mixes_drafts(old) || mixes_drafts(new) {
            for key in ["prefixItems", "items", "additionalItems"] {
                self.opaque(key, old, new, path);
            }
            return;
        }
        let [(before, old_rest), (after, new_rest)] = [old, new].map(items);
        if self.has_unevaluated && old_rest.is_some() != new_rest.is_some() {
            self.record(path, Direction::Both, describe("items", old_rest, new_rest));
        }
        if self.has_unevaluated && before.len() != after.len() {
            let (was, is) = (before.len(), after.len());
            self.record(
                path,
                Direction::Both,
                format!("its positions went from {was} to {is}"),
            );
        }
        for at in 0..before.len().max(after.len()) {
            self.schemas(item(old, at), item(new, at), &format!("{path}[{at}]"));
        }
        self.schemas(
            old_rest.unwrap_or(&ANY),
            new_rest.unwrap_or(&ANY),
            &format!("{path}[]"),
        );
    }
}

/// The schema that the item at this position must fit.
fn item(list: &Value, at: usize) -> &Value {
    let (positions, rest) = items(list);
    let is_past_end = list["maxItems"]
        .as_u64()
        .is_some_and(|most| at as u64 >= most);
    match positions.get(at) {
        Some(position) => position,
        None if is_past_end => &NONE,
        None => rest.unwrap_or(&ANY),
    }
}
