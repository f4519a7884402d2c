//! Rewrites one schema, and whatever it contains, into the plain form.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::{Keywords, describe, is_required, set_default, text};
use crate::check::{hidden, resolve};
use crate::declare::docs::{self, Links};

/// Only a type that flattens itself nests this deep.
pub(super) const MAX_DEPTH: usize = 100;
/// What describes a value without constraining it.
pub(super) const ANNOTATIONS: &[&str] =
    &["description", "title", "default", "examples", "deprecated"];
const DROPPED: &[&str] = &["$schema", "$comment", "readOnly", "writeOnly"];

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Input,
    /// Null is real here, and structs stay open so that a result can gain a field.
    Output,
}

pub(crate) struct Plain<'p> {
    /// `{"$defs": ..}`, as schemars made them.
    pub(super) raw: &'p Value,
    pub(super) side: Side,
    pub(super) depth: usize,
    links: Links<'p>,
    /// The plain forms of the recursive types met so far.
    pub(crate) definitions: Keywords,
    recursive: HashMap<String, bool>,
    /// The name in `definitions` for each of schemars' references.
    names: HashMap<String, String>,
}

impl<'p> Plain<'p> {
    pub(crate) fn new(raw: &'p Value, side: Side, links: Links<'p>) -> Self {
        Self {
            raw,
            side,
            depth: 0,
            links,
            definitions: Keywords::new(),
            recursive: HashMap::new(),
            names: HashMap::new(),
        }
    }

    pub(crate) fn schema(&mut self, raw: &Value) -> Result<Keywords, String> {
        let mut rest = match raw {
            Value::Object(keywords) => keywords.clone(),
            Value::Bool(false) => return Ok(Keywords::from_iter([("enum".into(), json!([]))])),
            _ => Keywords::new(),
        };
        rest.retain(|name, _| !DROPPED.contains(&name.as_str()));
        let description = self.description(&rest);
        let annotations: Keywords = ANNOTATIONS
            .iter()
            .filter_map(|name| rest.remove_entry(*name))
            .collect();

        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err("its type contains itself in a way that cannot be declared".into());
        }
        let mut plain = self.structure(rest)?;
        self.depth -= 1;

        describe(&mut plain, &description, "");
        for (name, value) in annotations {
            match name.as_str() {
                "examples" | "deprecated" => drop(plain.insert(name, value)),
                // A default date or id is computed at each call, so the one that schemars saw is stale.
                "default"
                    if self.side == Side::Input
                        && !value.is_null()
                        && !plain.contains_key("format") =>
                {
                    set_default(&mut plain, value);
                }
                _ => {}
            }
        }
        Ok(plain)
    }

    /// As [`Self::schema`], but a recursive type is spelt out at the top.
    pub(crate) fn unfolded(&mut self, raw: &Value) -> Result<Keywords, String> {
        match raw.get("$ref").and_then(Value::as_str) {
            Some(reference) => self.schema(self.definition(reference)?),
            None => self.schema(raw),
        }
    }

    /// schemars moves a doc comment's leading heading into `title`.
    fn description(&self, keywords: &Keywords) -> String {
        match (text(keywords, "title"), text(keywords, "description")) {
            (only, "") | ("", only) => docs::from_schema(only, self.links),
            (title, body) => docs::from_schema(&format!("# {title}\n{body}"), self.links),
        }
    }

    fn structure(&mut self, mut rest: Keywords) -> Result<Keywords, String> {
        let combines = ["$ref", "allOf", "anyOf", "oneOf"]
            .iter()
            .any(|name| rest.contains_key(*name));
        if combines && (text(&rest, "type") == "object" || rest.contains_key("properties")) {
            return self.composed(rest);
        }
        let mut plain = if let Some(Value::String(reference)) = rest.remove("$ref") {
            self.reference(reference)?
        } else if let Some(Value::Array(branches)) = rest.remove("oneOf") {
            self.union(&branches, true)?
        } else if let Some(Value::Array(branches)) = rest.remove("anyOf") {
            self.union(&branches, false)?
        } else if rest.keys().all(|name| name.starts_with("x-")) {
            any_value()
        } else {
            return self.single(rest);
        };
        plain.extend(self.children(rest)?);
        Ok(plain)
    }

    fn single(&mut self, mut rest: Keywords) -> Result<Keywords, String> {
        if let Some(only) = rest.remove("const") {
            rest.insert("enum".into(), json!([only]));
        }
        if let Some(Value::Array(types)) = rest.get("type").cloned() {
            let (null, types): (Vec<_>, Vec<_>) =
                types.into_iter().partition(|name| name == "null");
            if !null.is_empty()
                && rest
                    .get("enum")
                    .and_then(Value::as_array)
                    .is_none_or(|values| values.contains(&Value::Null))
            {
                rest.insert(hidden::NULL.into(), true.into());
            }
            if let Some(Value::Array(values)) = rest.get_mut("enum") {
                values.retain(|value| !value.is_null());
            }
            rest.remove("type");
            match &types[..] {
                [] => rest.insert("type".into(), "null".into()),
                [only] => rest.insert("type".into(), only.clone()),
                _ => rest.insert(
                    "anyOf".into(),
                    types.iter().map(|name| json!({"type": name})).collect(),
                ),
            };
        }
        if matches!(text(&rest, "type"), "integer" | "number")
            && let Some(format) = rest.remove("format")
        {
            rest.insert(hidden::NUMBER.into(), format);
        }
        if let Some(others) = rest.remove("unevaluatedProperties") {
            rest.entry("additionalProperties").or_insert(others);
        }
        let is_struct =
            text(&rest, "type") == "object" && !rest.contains_key("additionalProperties");
        if is_struct && self.side == Side::Input {
            rest.entry("properties").or_insert(json!({}));
            rest.insert("additionalProperties".into(), false.into());
            rest.insert(hidden::LOOSE.into(), true.into());
        }
        self.children(rest)
    }

    fn children(&mut self, mut keywords: Keywords) -> Result<Keywords, String> {
        let whole = Keywords::from_iter(
            keywords
                .get("required")
                .map(|names| ("required".into(), names.clone())),
        );
        for (name, value) in &mut keywords {
            match (name.as_str(), value) {
                ("properties" | "patternProperties", Value::Object(schemas)) => {
                    for (key, schema) in schemas {
                        let mut plain = self
                            .schema(schema)
                            .map_err(|why| format!("`{key}`: {why}"))?;
                        if self.side == Side::Input
                            && name == "properties"
                            && !is_required(&whole, key)
                        {
                            plain.insert(hidden::OPTIONAL.into(), true.into());
                        }
                        *schema = plain.into();
                    }
                }
                ("prefixItems" | "allOf", Value::Array(schemas)) => {
                    for schema in schemas {
                        *schema = self.schema(schema)?.into();
                    }
                }
                ("items" | "additionalProperties", schema) if *schema != false => {
                    *schema = self.schema(schema)?.into()
                }
                _ => {}
            }
        }
        Ok(keywords)
    }

    pub(super) fn definition(&self, reference: &str) -> Result<&'p Value, String> {
        resolve(self.raw, reference)
            .ok_or_else(|| format!("the `$ref` \"{reference}\" points at nothing"))
    }

    fn reference(&mut self, reference: String) -> Result<Keywords, String> {
        let definition = self.definition(&reference)?;
        if !self.is_recursive(&reference) {
            return self.schema(definition);
        }
        if !self.names.contains_key(&reference) {
            let name = self.free_name(definition);
            self.names.insert(reference.clone(), name.clone());
            self.definitions.insert(name.clone(), Value::Null);
            let plain = self.schema(definition)?;
            self.definitions.insert(name, plain.into());
        }
        let pointer = format!("#/$defs/{}", self.names[&reference]);
        Ok(Keywords::from_iter([("$ref".into(), pointer.into())]))
    }

    /// A name that needs no escaping in a `$ref`, since few clients undo it.
    fn free_name(&self, definition: &Value) -> String {
        let mut all = self.raw["$defs"].as_object().into_iter().flatten();
        let own = all.find(|(_, other)| std::ptr::eq(*other, definition));
        let mut name = own
            .map_or("Type", |(name, _)| name)
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        while self.definitions.contains_key(&name) {
            name.push('_');
        }
        name
    }

    fn is_recursive(&mut self, reference: &str) -> bool {
        let raw = self.raw;
        *self
            .recursive
            .entry(reference.to_owned())
            .or_insert_with(|| {
                let (mut seen, mut pending) =
                    (HashSet::new(), Vec::from_iter(resolve(raw, reference)));
                while let Some(value) = pending.pop() {
                    match value {
                        Value::Array(items) => pending.extend(items),
                        Value::Object(members) => pending.extend(members.values()),
                        _ => {}
                    }
                    if let Some(next) = value
                        .get("$ref")
                        .and_then(Value::as_str)
                        .filter(|next| seen.insert(*next))
                    {
                        pending.extend(resolve(raw, next));
                    }
                }
                seen.contains(reference)
            })
    }
}

/// Clients drop a tool whose schema holds a bare `true`, and turn the value under a `{}` into a string.
fn any_value() -> Keywords {
    let types = ["string", "number", "boolean", "array", "object", "null"]
        .map(|name| json!({"type": name}));
    Keywords::from_iter([
        ("anyOf".into(), types.to_vec().into()),
        (hidden::ANY.into(), true.into()),
    ])
}
