//! Schema to nodes.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::keywords::{
    Compiled, Keywords, choices, constant, count, has_any, members, must_be, number,
    refuse_unsupported, resolve, rust_range, string_rules, types,
};
use super::node::{
    ArrayRules, FlatEnum, Id, Node, NumberRules, ObjectRules, Others, Tag, Types, Union,
};
use super::pattern::Pattern;
use super::shortcut::Shortcut;
use super::{Check, format_example, hidden, link, outline};

/// Deeper schemas would risk the stack.
const MAX_DEPTH: usize = 256;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source {
    /// Made from Rust types: the hidden keywords count, and defaults are filled in.
    Rust,
    /// Given at run time, and enforced as written.
    Written,
}

impl Check {
    pub(crate) fn compile(schema: &Value, source: Source) -> Compiled<Self> {
        let mut compiler = Compiler {
            root: schema,
            source,
            nodes: Vec::new(),
            seen: HashMap::new(),
            depth: 0,
        };
        compiler.schema(schema)?;
        link::link(compiler.nodes)
    }
}

struct Compiler<'s> {
    root: &'s Value,
    source: Source,
    nodes: Vec<Node>,
    /// By address, so that every reference to one place shares its node.
    seen: HashMap<*const Value, Id>,
    depth: usize,
}

impl<'s> Compiler<'s> {
    fn schema(&mut self, schema: &'s Value) -> Compiled<Id> {
        if let Some(id) = self.seen.get(&std::ptr::from_ref(schema)) {
            return Ok(*id);
        }
        let id = self.nodes.len();
        self.seen.insert(schema, id);
        self.nodes.push(Node::default());
        self.depth += 1;
        self.nodes[id] = match schema {
            _ if self.depth > MAX_DEPTH => {
                return Err(format!("the schema nests more than {MAX_DEPTH} deep"));
            }
            Value::Bool(true) => Node::default(),
            Value::Bool(false) => Node {
                types: Types::NONE,
                ..Node::default()
            },
            Value::Object(keywords) => self.node(keywords, id == super::ROOT)?,
            other => return Err(format!("`{other}` stands where a schema must")),
        };
        self.depth -= 1;
        Ok(id)
    }

    fn hidden<'k>(&self, keywords: &'k Keywords, name: &str) -> Option<&'k Value> {
        keywords.get(name).filter(|_| self.source == Source::Rust)
    }

    fn node(&mut self, keywords: &'s Keywords, is_root: bool) -> Compiled<Node> {
        refuse_unsupported(keywords, is_root)?;
        let exact = self.hidden(keywords, hidden::EXACT).is_some();
        if self.hidden(keywords, hidden::ANY).is_some() {
            return Ok(Node {
                exact,
                ..Node::default()
            });
        }
        // Unused definitions are compiled too, so that no bad keyword hides in one.
        for definition in members(keywords, "$defs")?.chain(members(keywords, "definitions")?) {
            self.schema(definition.1)?;
        }
        let choices = choices(keywords)?;
        let chosen = choices.as_ref().map_or(Types::ALL, |choices| {
            choices
                .all
                .iter()
                .fold(Types::NONE, |types, value| types | Types::of(value))
        });
        let mut all_of = self.list(keywords, "allOf")?.unwrap_or_default();
        if let Some(reference) = keywords.get("$ref") {
            all_of.push(self.reference(reference)?);
        }
        let mut unions = Vec::new();
        for (name, only_one) in [("anyOf", false), ("oneOf", true)] {
            if let Some(branches) = self.list(keywords, name)? {
                let backtracks = self.hidden(keywords, hidden::UNTAGGED).is_some();
                unions.push(Union {
                    branches,
                    only_one,
                    tag: None,
                    backtracks,
                });
            }
        }
        let format = keywords.get("format").and_then(Value::as_str);
        Ok(Node {
            types: types(keywords)? & chosen,
            reach: Types::ALL,
            takes_null: self.hidden(keywords, hidden::NULL).is_some(),
            keeps_null: self.source == Source::Rust && !keywords.contains_key(hidden::OPTIONAL),
            shortcut: Shortcut::None,
            exact,
            format: format.map(str::to_owned),
            refuses_blank: self.source == Source::Rust
                && format.and_then(format_example).is_some()
                && keywords.get("default").is_none_or(|default| default != ""),
            outline: format
                .filter(|_| self.source == Source::Rust)
                .and_then(outline::of_format),
            choices,
            number: self.number_rules(keywords)?,
            string: string_rules(keywords)?,
            array: self.array_rules(keywords)?,
            object: self.object_rules(keywords)?,
            all_of,
            unions,
            not: self.one(keywords, "not")?,
        })
    }

    fn one(&mut self, keywords: &'s Keywords, name: &str) -> Compiled<Option<Id>> {
        match keywords.get(name) {
            Some(schema @ (Value::Bool(_) | Value::Object(_))) => self.schema(schema).map(Some),
            Some(_) => Err(must_be(name, "a schema")),
            None => Ok(None),
        }
    }

    fn list(&mut self, keywords: &'s Keywords, name: &str) -> Compiled<Option<Vec<Id>>> {
        let Some(list) = keywords.get(name) else {
            return Ok(None);
        };
        let list = list
            .as_array()
            .ok_or_else(|| must_be(name, "a list of schemas"))?;
        list.iter()
            .map(|schema| self.schema(schema))
            .collect::<Compiled<_>>()
            .map(Some)
    }

    fn reference(&mut self, reference: &Value) -> Compiled<Id> {
        let pointer = reference.as_str().and_then(|text| text.strip_prefix('#'));
        let pointer = pointer.filter(|pointer| pointer.is_empty() || pointer.starts_with('/'));
        let pointer = pointer.ok_or_else(|| {
            format!("the `$ref` {reference} is remote or an anchor; only local pointers such as \"#/$defs/name\" are followed")
        })?;
        self.schema(
            resolve(self.root, pointer)
                .ok_or_else(|| format!("the `$ref` {reference} points at nothing"))?,
        )
    }

    fn number_rules(&self, keywords: &Keywords) -> Compiled<Option<Box<NumberRules>>> {
        let rules = NumberRules {
            minimum: number(keywords, "minimum")?,
            maximum: number(keywords, "maximum")?,
            above: number(keywords, "exclusiveMinimum")?,
            below: number(keywords, "exclusiveMaximum")?,
            multiple_of: number(keywords, "multipleOf")?,
            rust: self
                .hidden(keywords, hidden::NUMBER)
                .and_then(Value::as_str)
                .and_then(rust_range),
        };
        if rules.multiple_of.is_some_and(|step| step.as_f64() <= 0.0) {
            return Err(must_be("multipleOf", "above zero"));
        }
        let any = rules
            .minimum
            .or(rules.maximum)
            .or(rules.above)
            .or(rules.below)
            .or(rules.multiple_of);
        Ok((any.is_some() || rules.rust.is_some()).then(|| Box::new(rules)))
    }

    fn array_rules(&mut self, keywords: &'s Keywords) -> Compiled<Option<Box<ArrayRules>>> {
        if !has_any(
            keywords,
            &[
                "prefixItems",
                "items",
                "minItems",
                "maxItems",
                "uniqueItems",
            ],
        ) {
            return Ok(None);
        }
        let unique = keywords
            .get("uniqueItems")
            .map_or(Some(false), Value::as_bool);
        Ok(Some(Box::new(ArrayRules {
            prefix: self.list(keywords, "prefixItems")?.unwrap_or_default(),
            items: self.one(keywords, "items")?,
            count: count(keywords, "minItems", "maxItems")?,
            unique: unique.ok_or_else(|| must_be("uniqueItems", "true or false"))?,
        })))
    }

    fn object_rules(&mut self, keywords: &'s Keywords) -> Compiled<Option<Box<ObjectRules>>> {
        let names = [
            "properties",
            "required",
            "patternProperties",
            "additionalProperties",
            "minProperties",
            "maxProperties",
        ];
        if !has_any(keywords, &names) {
            return Ok(None);
        }
        let mut rules = ObjectRules {
            names: members(keywords, "properties")?
                .map(|(name, _)| name)
                .collect(),
            count: count(keywords, "minProperties", "maxProperties")?,
            ..ObjectRules::default()
        };
        for (name, schema) in members(keywords, "properties")? {
            rules.properties.push(self.schema(schema)?);
            let filled_in =
                self.source == Source::Rust && schema.get(hidden::ANY) != Some(&Value::Bool(false));
            if let Some(default) = schema.get("default").filter(|_| filled_in) {
                rules
                    .defaults
                    .push((name.clone(), constant(default, "default")?));
            }
        }
        for (pattern, schema) in members(keywords, "patternProperties")? {
            rules
                .patterns
                .push((Pattern::new(pattern)?, self.schema(schema)?));
        }
        if let Some(required) = keywords.get("required") {
            rules.required = serde_json::from_value(required.clone())
                .map_err(|_| must_be("required", "a list of names"))?;
        }
        rules.others = match keywords.get("additionalProperties") {
            None | Some(Value::Bool(true)) => Others::Open,
            Some(Value::Bool(false)) => Others::Closed,
            Some(_) => self
                .one(keywords, "additionalProperties")?
                .map_or(Others::Open, Others::Each),
        };
        for flat in self
            .hidden(keywords, hidden::FLAT_ENUMS)
            .and_then(Value::as_array)
            .into_iter()
            .flatten()
        {
            rules.flat_enums.push(self.flat_enum(flat)?);
        }
        Ok(Some(Box::new(rules)))
    }

    fn flat_enum(&mut self, flat: &'s Value) -> Compiled<FlatEnum> {
        let key = flat["tag"].as_str().unwrap_or_default().to_owned();
        let (mut values, mut nodes, mut fields) = (Vec::new(), Vec::new(), HashSet::new());
        for variant in flat["variants"].as_array().into_iter().flatten() {
            let id = self.schema(&variant[1])?;
            let rules = self.nodes[id].object.get_or_insert_default();
            rules.when = format!(" when {key} is {}", variant[0]);
            fields.extend(rules.names.iter().map(str::to_owned));
            values.push(variant[0].as_str().unwrap_or_default());
            nodes.push(id);
        }
        Ok(FlatEnum {
            tag: Tag {
                key,
                values: values.into_iter().collect(),
                nodes,
            },
            fields: fields.into_iter().collect(),
        })
    }
}
