//! `#[serde(flatten)]` and tagged newtype variants spread one object over several schemas, and none
//! of those can be closed by itself. This gathers each whole object in one place.

use serde_json::{Value, json};

use super::normalizer::{MAX_DEPTH, Normalizer};
use crate::model::Schema;
use crate::raw::{Keywords, list};

impl Normalizer<'_> {
    pub(super) fn composed(&mut self, keywords: Keywords) -> Result<Schema, String> {
        let only_one = !keywords.contains_key("anyOf") && !keywords.contains_key("allOf");
        let wholes: Vec<Value> = self
            .alternatives(&keywords.into(), 0)?
            .into_iter()
            .map(Value::from)
            .collect();
        self.union(&wholes, only_one)
    }

    /// Every object that `raw` allows, each with no combinator left in it.
    fn alternatives(&self, raw: &Value, depth: usize) -> Result<Vec<Keywords>, String> {
        if depth > MAX_DEPTH {
            return Err("its type flattens itself, which cannot be declared".into());
        }
        let mut own = raw.as_object().cloned().unwrap_or_default();
        // A flattened unit variant is a key that holds null. schemars forgets that if it has docs.
        if let Some(Value::String(name)) = own.remove("const") {
            own.insert("type".into(), "object".into());
            own.insert("required".into(), json!([name]));
            own.insert("properties".into(), json!({name: {"type": "null"}}));
        }
        let mut factors = Vec::new();
        if let Some(Value::String(reference)) = own.remove("$ref") {
            factors.push(self.alternatives(self.definition(&reference)?, depth + 1)?);
        }
        for part in list(own.get("allOf")) {
            factors.push(self.alternatives(part, depth + 1)?);
        }
        for name in ["oneOf", "anyOf"]
            .into_iter()
            .filter(|name| own.contains_key(*name))
        {
            let branches = list(own.get(name))
                .iter()
                .map(|branch| self.alternatives(branch, depth + 1));
            factors.push(branches.collect::<Result<Vec<_>, _>>()?.concat());
        }
        own.retain(|name, _| !matches!(name.as_str(), "allOf" | "oneOf" | "anyOf"));
        Ok(factors.iter().fold(vec![own], |wholes, factor| {
            wholes
                .iter()
                .flat_map(|whole| factor.iter().map(|part| merge(whole.clone(), part)))
                .collect()
        }))
    }
}

fn merge(mut whole: Keywords, part: &Keywords) -> Keywords {
    for (name, value) in part {
        match (name.as_str(), whole.get_mut(name), value) {
            (
                "properties" | "patternProperties",
                Some(Value::Object(ours)),
                Value::Object(theirs),
            ) => {
                for (key, schema) in theirs {
                    ours.entry(key).or_insert_with(|| schema.clone());
                }
            }
            ("required", Some(Value::Array(ours)), Value::Array(theirs)) => {
                let new: Vec<_> = theirs
                    .iter()
                    .filter(|name| !ours.contains(name))
                    .cloned()
                    .collect();
                ours.extend(new);
            }
            ("description", Some(Value::String(ours)), Value::String(theirs)) if ours != theirs => {
                let is_long = ours.contains("\n\n") || theirs.contains("\n\n");
                *ours = format!("{ours}{}{theirs}", if is_long { "\n\n" } else { "\n" });
            }
            (_, None, _) => drop(whole.insert(name.clone(), value.clone())),
            _ => {}
        }
    }
    whole
}
