//! Tells when a string stands in for a value that the model meant to leave out.

use std::collections::HashSet;

use super::names::fold;
use super::node::{Id, Node};
use crate::json::Json;

/// How Python, SQL, Ruby and JavaScript print null. A lower-case "none" is an ordinary word.
const NULL_WORDS: [&str; 5] = ["None", "NULL", "Null", "nil", "undefined"];

pub(super) fn is_blank(value: &Json<'_>) -> bool {
    matches!(value.as_str(), Some("" | "null"))
}

pub(super) fn is_null_word(value: &Json<'_>) -> bool {
    value
        .as_str()
        .is_some_and(|text| NULL_WORDS.contains(&text))
}

/// Whether `value` reads as omitted at the node `id`, if it is not valid there.
pub(super) fn is_placeholder(nodes: &[Node], id: Id, value: &Json<'_>) -> bool {
    is_blank(value) || (is_null_word(value) && !names_choice(nodes, id, value))
}

/// Whether `value` spells a choice of the node, or of its branches or items, as "None" does "none".
pub(super) fn names_choice(nodes: &[Node], id: Id, value: &Json<'_>) -> bool {
    let Some(text) = value.as_str().map(fold) else {
        return false;
    };
    let (mut pending, mut seen) = (vec![id], HashSet::new());
    while let Some(id) = pending.pop() {
        let node = &nodes[id];
        let mut choices = node
            .choices
            .iter()
            .flat_map(|choices| choices.strings.iter());
        if choices.any(|choice| fold(choice) == text) {
            return true;
        }
        let item = node.array.as_ref().and_then(|rules| rules.item(0));
        let next = node.in_place_subschemas().chain(item);
        pending.extend(next.filter(|id| Some(*id) != node.not && seen.insert(*id)));
    }
    false
}

/// Whether the Rust type behind the node's `format` cannot mean anything by `value`.
pub(super) fn format_refuses(node: &Node, value: &Json<'_>) -> bool {
    // schemars also puts these two formats on a plain `String`, which takes any word.
    let takes_words = || matches!(node.format.as_deref(), Some("email" | "uri"));
    node.refuses_blank && (is_blank(value) || (is_null_word(value) && !takes_words()))
}
