//! Normalizes one schema, and whatever it contains.

use std::collections::{HashMap, HashSet};

use serde_json::{Value, json};

use super::describe::{describe, set_default};
use crate::model::{ANNOTATIONS, Schema, SchemaMap, Unchecked};
use crate::raw::{Keywords, members, resolve, strings};

/// Only a type that flattens itself nests this deep.
pub(super) const MAX_DEPTH: usize = 100;
/// The keyword by which a field says that its null is not the same as omitting it.
pub const KEEP_NULL: &str = "x-keep-null";
const DROPPED: &[&str] = &["$schema", "$comment", "readOnly", "writeOnly"];

/// Whether a schema describes what a tool takes or what it returns.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Direction {
    /// The arguments, whose structs are closed to unknown keys.
    Input,
    /// The result. Null is declared, and structs stay open so that a result can gain a field.
    Output,
}

/// Normalizes the schemas that came from one schemars generator.
pub struct Normalizer<'p> {
    /// `{"$defs": ..}`, as schemars made them.
    pub(super) raw: &'p Value,
    pub(super) direction: Direction,
    pub(super) depth: usize,
    /// Turns a doc comment into plain text.
    render: &'p dyn Fn(&str) -> String,
    /// The normal forms of the recursive types met so far.
    pub definitions: SchemaMap,
    recursive: HashMap<String, bool>,
    /// The name in `definitions` for each of schemars' references.
    names: HashMap<String, String>,
}

impl<'p> Normalizer<'p> {
    /// `raw` holds the generator's definitions under `$defs`.
    pub fn new(raw: &'p Value, direction: Direction, render: &'p dyn Fn(&str) -> String) -> Self {
        Self {
            raw,
            direction,
            depth: 0,
            render,
            definitions: SchemaMap::default(),
            recursive: HashMap::new(),
            names: HashMap::new(),
        }
    }

    /// The normal form of `raw`, or why its type cannot be declared.
    pub fn schema(&mut self, raw: &Value) -> Result<Schema, String> {
        let mut rest = match raw {
            Value::Object(keywords) => keywords.clone(),
            Value::Bool(false) => return Ok(Schema::from_value(&json!({"enum": []}))),
            _ => Keywords::new(),
        };
        rest.retain(|name, _| !DROPPED.contains(&name.as_str()));
        let keeps_null = rest.remove(KEEP_NULL).is_some();
        let description = self.description(&rest);
        let annotations: Keywords = ANNOTATIONS
            .iter()
            .filter_map(|name| rest.remove_entry(*name))
            .collect();

        self.depth += 1;
        if self.depth > MAX_DEPTH {
            return Err("its type contains itself in a way that cannot be declared".into());
        }
        let mut normal = self.structure(rest)?;
        self.depth -= 1;

        normal.rust.keeps_null |= keeps_null;
        describe(&mut normal, &description, "");
        for (name, value) in annotations {
            match name.as_str() {
                "examples" | "deprecated" => normal.set(&name, value),
                // A default date or id is computed at each call, so the one that schemars saw is stale.
                "default"
                    if self.direction == Direction::Input
                        && !value.is_null()
                        && !normal.has("format") =>
                {
                    set_default(&mut normal, value);
                }
                _ => {}
            }
        }
        Ok(normal)
    }

    /// As [`Self::schema`], but a recursive type is spelt out at the top.
    pub fn inlined(&mut self, raw: &Value) -> Result<Schema, String> {
        match raw.get("$ref").and_then(Value::as_str) {
            Some(reference) => self.schema(self.definition(reference)?),
            None => self.schema(raw),
        }
    }

    /// schemars moves a doc comment's leading heading into `title`.
    fn description(&self, keywords: &Keywords) -> String {
        match (text(keywords, "title"), text(keywords, "description")) {
            (only, "") | ("", only) => (self.render)(only),
            (title, body) => (self.render)(&format!("# {title}\n{body}")),
        }
    }

    fn structure(&mut self, mut rest: Keywords) -> Result<Schema, String> {
        let combines = ["$ref", "allOf", "anyOf", "oneOf"]
            .iter()
            .any(|name| rest.contains_key(*name));
        if combines && (text(&rest, "type") == "object" || rest.contains_key("properties")) {
            return self.composed(rest);
        }
        let normal = if let Some(Value::String(reference)) = rest.remove("$ref") {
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
        self.children(normal, rest)
    }

    fn single(&mut self, mut rest: Keywords) -> Result<Schema, String> {
        let mut normal = Schema::default();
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
                normal.rust.takes_null = true;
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
            normal.rust.number = format.as_str().map(str::to_owned);
        }
        if let Some(others) = rest.remove("unevaluatedProperties") {
            rest.entry("additionalProperties").or_insert(others);
        }
        let is_struct =
            text(&rest, "type") == "object" && !rest.contains_key("additionalProperties");
        if is_struct && self.direction == Direction::Input {
            rest.entry("properties").or_insert(json!({}));
            rest.insert("additionalProperties".into(), false.into());
            normal.rust.skips_unknown_keys = true;
        }
        self.children(normal, rest)
    }

    /// Adds `keywords` to `normal`, with the schemas in them normalized.
    fn children(&mut self, mut normal: Schema, keywords: Keywords) -> Result<Schema, String> {
        let required: HashSet<_> = strings(keywords.get("required")).collect();
        let mut rest = Keywords::new();
        for (name, value) in &keywords {
            match (name.as_str(), value) {
                ("properties", Value::Object(raw)) => {
                    let is_input = self.direction == Direction::Input;
                    normal.properties =
                        Some(self.named(raw, |key| is_input && !required.contains(key))?);
                }
                ("patternProperties", Value::Object(raw)) => {
                    normal.pattern_properties = Some(self.named(raw, |_| false)?);
                }
                ("prefixItems", Value::Array(raw)) => normal.prefix_items = Some(self.listed(raw)?),
                ("allOf", Value::Array(raw)) => normal.all_of = Some(self.listed(raw)?),
                ("items", raw) if *raw != false => normal.items = Some(self.schema(raw)?.into()),
                ("additionalProperties", raw) if *raw != false => {
                    normal.additional_properties = Some(self.schema(raw)?.into());
                }
                _ => drop(rest.insert(name.clone(), value.clone())),
            }
        }
        normal.extend(&rest.into());
        Ok(normal)
    }

    fn named(
        &mut self,
        raw: &Keywords,
        is_optional: impl Fn(&str) -> bool,
    ) -> Result<SchemaMap, String> {
        let entry = |(key, raw): (&String, &Value)| {
            let mut normal = self.schema(raw).map_err(|why| format!("`{key}`: {why}"))?;
            normal.rust.optional = is_optional(key) && !normal.rust.keeps_null;
            normal.rust.serde_default = raw.get("default").is_some();
            normal.rust.non_null_default = !raw["default"].is_null();
            Ok((key.clone(), normal))
        };
        raw.iter().map(entry).collect()
    }

    fn listed(&mut self, raw: &[Value]) -> Result<Vec<Schema>, String> {
        raw.iter().map(|raw| self.schema(raw)).collect()
    }

    /// Gives `root` the definitions of the recursive types that were met.
    pub fn finish(self, root: &mut Schema) {
        if self.definitions.iter().next().is_some() {
            root.defs = Some(self.definitions);
        }
    }

    pub(super) fn definition(&self, reference: &str) -> Result<&'p Value, String> {
        resolve(self.raw, reference)
            .ok_or_else(|| format!("the `$ref` \"{reference}\" points at nothing"))
    }

    fn reference(&mut self, reference: String) -> Result<Schema, String> {
        let definition = self.definition(&reference)?;
        if !self.is_recursive(&reference) {
            return self.schema(definition);
        }
        if !self.names.contains_key(&reference) {
            let name = self.free_name(definition);
            self.names.insert(reference.clone(), name.clone());
            // The name is taken before the type is written, since the type refers to itself.
            self.definitions
                .insert(name.clone(), Schema::from_value(&Value::Null));
            let normal = self.schema(definition)?;
            self.definitions.insert(name, normal);
        }
        let pointer = format!("#/$defs/{}", self.names[&reference]);
        Ok(Schema::from_value(&json!({"$ref": pointer})))
    }

    /// A name that needs no escaping in a `$ref`, since few clients undo it.
    fn free_name(&self, definition: &Value) -> String {
        let mut all = members(self.raw.get("$defs"));
        let own = all.find(|(_, other)| std::ptr::eq(*other, definition));
        let mut name = own
            .map_or("Type", |(name, _)| name)
            .replace(|c: char| !c.is_ascii_alphanumeric(), "_");
        while self.definitions.get(&name).is_some() {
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
pub(super) fn any_value() -> Schema {
    let types = ["string", "number", "boolean", "array", "object", "null"]
        .map(|name| json!({"type": name}));
    let mut schema = Schema::from_value(&json!({"anyOf": types}));
    schema.rust.unchecked = Some(Unchecked::AnyValue);
    schema
}

fn text<'k>(keywords: &'k Keywords, name: &str) -> &'k str {
    keywords
        .get(name)
        .and_then(Value::as_str)
        .unwrap_or_default()
}
