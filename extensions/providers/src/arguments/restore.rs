//! Undoes the lowerings that a schema's marks record.

use std::collections::{HashMap, HashSet};

use serde_json::Value;
use tool_schema::raw::{list, target};

use super::matcher::{Matcher, item_schema, property_schema};
use super::tree::Tree;
use crate::lower::mark;

/// The arguments as the declared schema wants them. `None` if the model's own text should be used:
/// nothing needs undoing, or it does not parse cleanly.
pub(crate) fn restore(marked: &Value, text: &str) -> Option<String> {
    let tree = Tree::parse(text)?;
    let mut edits = Edits {
        matcher: Matcher::new(marked),
        seen: HashSet::new(),
        dropped: HashSet::new(),
        renamed: HashMap::new(),
        maps: HashSet::new(),
    };
    edits.find(marked, &tree);
    if edits.dropped.is_empty() && edits.renamed.is_empty() && edits.maps.is_empty() {
        return None;
    }
    let mut restored = String::with_capacity(text.len());
    edits.write(&tree, &mut restored);
    Some(restored)
}

/// What to change, by the id of each value.
struct Edits<'s> {
    matcher: Matcher<'s>,
    seen: HashSet<(usize, usize)>,
    dropped: HashSet<usize>,
    renamed: HashMap<usize, &'s str>,
    maps: HashSet<usize>,
}

impl<'s> Edits<'s> {
    fn find(&mut self, schema: &'s Value, value: &Tree<'_>) {
        if !schema.is_object()
            || matches!(value, Tree::Scalar(_))
            || !self
                .seen
                .insert((std::ptr::from_ref(schema).addr(), value.id()))
        {
            return;
        }
        let taken = ["anyOf", "oneOf"].map(|key| self.matcher.branch(list(schema.get(key)), value));
        let also = target(self.matcher.root, schema)
            .into_iter()
            .chain(list(schema.get("allOf")));
        for part in also.chain(taken.into_iter().flatten()) {
            self.find(part, value);
        }
        match value {
            Tree::Scalar(_) => {}
            Tree::List(items) => {
                if schema.get(mark::PAIRS).is_some()
                    && items.iter().all(|item| pair(item).is_some())
                {
                    self.maps.insert(value.id());
                }
                for (index, value) in items.iter().enumerate() {
                    self.find(item_schema(schema, index), value);
                }
            }
            Tree::Object(entries) => {
                for (key, value) in entries {
                    let property = property_schema(schema, key);
                    if value.type_name() == "null" && property.get(mark::OPTIONAL).is_some() {
                        self.dropped.insert(value.id());
                    }
                    if let Some(name) = schema[mark::NAMES][key].as_str() {
                        self.renamed.insert(value.id(), name);
                    }
                    self.find(property, value);
                }
            }
        }
    }

    fn write(&self, value: &Tree<'_>, out: &mut String) {
        let (brackets, parts): (_, Vec<(Option<String>, &Tree<'_>)>) = match value {
            Tree::Scalar(text) => return out.push_str(text),
            // A key in two pairs is written twice, for the runtime to refuse.
            Tree::List(items) if self.maps.contains(&value.id()) => {
                let pairs = items.iter().filter_map(pair);
                (
                    ['{', '}'],
                    pairs
                        .map(|(key, value)| (Some(key.to_owned()), value))
                        .collect(),
                )
            }
            Tree::List(items) => (['[', ']'], items.iter().map(|item| (None, item)).collect()),
            Tree::Object(entries) => {
                let kept = entries
                    .iter()
                    .filter(|(_, value)| !self.dropped.contains(&value.id()));
                let named = kept.map(|(key, value)| {
                    let key = self.renamed.get(&value.id()).copied().unwrap_or(key);
                    (Some(Value::from(key).to_string()), value)
                });
                (['{', '}'], named.collect())
            }
        };
        out.push(brackets[0]);
        for (index, (key, value)) in parts.into_iter().enumerate() {
            out.push_str(if index == 0 { "" } else { "," });
            if let Some(key) = key {
                out.extend([&key, ":"]);
            }
            self.write(value, out);
        }
        out.push(brackets[1]);
    }
}

/// Reads a `{key, value}` item. The key is still in its quotes.
fn pair<'t, 'a>(item: &'t Tree<'a>) -> Option<(&'a str, &'t Tree<'a>)> {
    match (item, item.get("key")?) {
        (Tree::Object(entries), Tree::Scalar(key))
            if entries.len() == 2 && key.starts_with('"') =>
        {
            Some((key, item.get("value")?))
        }
        _ => None,
    }
}
