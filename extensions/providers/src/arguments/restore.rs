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
    let mut edits = Edits::default();
    edits.find(&mut Matcher::new(marked), marked, &tree);
    if edits.dropped.is_empty() && edits.renamed.is_empty() && edits.maps.is_empty() {
        return None;
    }
    Some(edits.write(&tree))
}

/// What to change, by the id of each value.
#[derive(Default)]
struct Edits<'s> {
    seen: HashSet<(usize, usize)>,
    dropped: HashSet<usize>,
    renamed: HashMap<usize, &'s str>,
    maps: HashSet<usize>,
}

impl<'s> Edits<'s> {
    fn find(&mut self, matcher: &mut Matcher<'s>, schema: &'s Value, value: &Tree<'_>) {
        if !schema.is_object()
            || matches!(value, Tree::Scalar(_))
            || !self
                .seen
                .insert((std::ptr::from_ref(schema).addr(), value.id()))
        {
            return;
        }
        let taken = ["anyOf", "oneOf"].map(|key| matcher.branch(list(schema.get(key)), value));
        let also = target(matcher.root, schema)
            .into_iter()
            .chain(list(schema.get("allOf")));
        for part in also.chain(taken.into_iter().flatten()) {
            self.find(matcher, part, value);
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
                    self.find(matcher, item_schema(schema, index), value);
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
                    self.find(matcher, property, value);
                }
            }
        }
    }

    fn write(&self, value: &Tree<'_>) -> String {
        let entry = |(key, value): (&str, &Tree<'_>)| format!("{key}:{}", self.write(value));
        match value {
            Tree::Scalar(text) => (*text).to_owned(),
            // A key in two pairs is written twice, for the runtime to refuse.
            Tree::List(items) if self.maps.contains(&value.id()) => {
                enclose('{', items.iter().filter_map(pair).map(entry), '}')
            }
            Tree::List(items) => enclose('[', items.iter().map(|item| self.write(item)), ']'),
            Tree::Object(entries) => {
                let kept = entries
                    .iter()
                    .filter(|(_, value)| !self.dropped.contains(&value.id()));
                let named = kept.map(|(key, value)| {
                    let key = self.renamed.get(&value.id()).copied().unwrap_or(key);
                    entry((&Value::from(key).to_string(), value))
                });
                enclose('{', named, '}')
            }
        }
    }
}

fn enclose(open: char, parts: impl Iterator<Item = String>, close: char) -> String {
    format!("{open}{}{close}", parts.collect::<Vec<_>>().join(","))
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
