//! Compiles a schema into nodes.

use std::collections::{HashMap, HashSet};

use serde_json::Value;

use super::keywords::{
    Compiled, choices, constant, count, has_any, must_be, names, number_rules, refuse_malformed,
    refuse_unsupported, string_rules, types,
};
use super::node::{
    Additional, ArrayRules, Dependency, FlattenedEnum, Id, Node, ObjectRules, ROOT, Shortcut, Tag,
    Types, Union,
};
use super::pattern::Pattern;
use crate::formats::{format_example, precheck_for};
use crate::model::{Schema, TaggedVariants, Unchecked, entries};
use crate::raw::{self, Keywords};
use crate::text::quote;

/// Where a schema came from.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Source {
    /// Made from Rust types, so formats are enforced and defaults are filled in.
    Rust,
    /// Given at run time, and enforced as written.
    Dynamic,
    /// Enforced by the `jsonschema` crate. The nodes serve repairs and messages, and leave out any
    /// rule that they cannot express, so they take at least what the schema does.
    Foreign,
}

/// Why a schema did not compile.
pub(super) struct CompileError {
    pub(super) reason: String,
    /// Whether it may be good JSON Schema that the nodes cannot express.
    pub(super) is_unsupported: bool,
}

/// `document` is `root` as JSON, since a `$ref` may point at any part of that.
pub(super) fn compile(
    root: &Schema,
    document: &Value,
    source: Source,
) -> Result<Vec<Node>, CompileError> {
    let mut compiler = Compiler {
        root,
        document,
        source,
        nodes: Vec::new(),
        by_pointer: HashMap::from([(String::new(), ROOT)]),
        depth: 0,
        is_unsupported: false,
    };
    match compiler.schema(root) {
        Ok(_) => Ok(compiler.nodes),
        Err(reason) => Err(CompileError {
            reason,
            is_unsupported: compiler.is_unsupported,
        }),
    }
}

struct Compiler<'s> {
    root: &'s Schema,
    document: &'s Value,
    source: Source,
    nodes: Vec<Node>,
    /// Every reference to one place shares its node, which is what ends a recursive schema.
    by_pointer: HashMap<String, Id>,
    depth: usize,
    is_unsupported: bool,
}

impl Compiler<'_> {
    fn schema(&mut self, schema: &Schema) -> Compiled<Id> {
        let id = self.nodes.len();
        self.nodes.push(Node::default());
        self.depth += 1;
        self.nodes[id] = match &schema.literal {
            _ if self.depth > Schema::MAX_DEPTH => {
                return Err(format!(
                    "the schema nests more than {} deep",
                    Schema::MAX_DEPTH
                ));
            }
            None if self.source == Source::Foreign => self.foreign_node(schema, id == ROOT),
            None => self.node(schema, id == ROOT)?,
            Some(Value::Bool(true)) => Node::default(),
            Some(Value::Bool(false)) => Node {
                types: Types::NONE,
                ..Node::default()
            },
            Some(other) => return Err(format!("`{other}` stands where a schema must")),
        };
        self.depth -= 1;
        Ok(id)
    }

    /// Passes on the error of a rule that the nodes cannot express, or leaves the rule out.
    fn if_supported<T>(&mut self, rule: Compiled<T>) -> Compiled<Option<T>> {
        if self.source == Source::Foreign {
            return Ok(rule.ok());
        }
        self.is_unsupported |= rule.is_err();
        rule.map(Some)
    }

    fn foreign_node(&mut self, schema: &Schema, is_root: bool) -> Node {
        let depth = self.depth;
        let draft = self.root.text("$schema");
        let node = match schema.keywords.get("$ref") {
            // Up to draft 7, whatever stands beside a reference is ignored.
            Some(reference) if draft.contains("/draft-0") => {
                self.reference(reference).map(|id| Node {
                    all_of: Vec::from_iter(id),
                    ..Node::default()
                })
            }
            _ => self.node(schema, is_root),
        };
        self.depth = depth;
        // Another draft may give a keyword another form, and the `jsonschema` crate has checked that.
        let mut node = node.unwrap_or_default();
        // Below these two, a rule that is left out would make the node take less.
        node.not = None;
        node.unions
            .iter_mut()
            .for_each(|union| union.only_one = false);
        node
    }

    fn node(&mut self, schema: &Schema, is_root: bool) -> Compiled<Node> {
        let (keywords, rust) = (&schema.keywords, &schema.rust);
        self.if_supported(refuse_unsupported(keywords, is_root))?;
        if rust.unchecked.is_some() {
            return Ok(Node {
                exact: rust.exact,
                ..Node::default()
            });
        }
        refuse_malformed(keywords)?;
        // Unused definitions are compiled too, so that no bad keyword hides in one.
        for (name, definition) in entries(&schema.defs) {
            if is_root {
                self.shared(format!("/$defs/{}", raw::pointer_segment(name)), definition)?;
            } else {
                self.schema(definition)?;
            }
        }
        for (_, definition) in entries(&schema.definitions) {
            self.schema(definition)?;
        }
        let choices = choices(keywords)?;
        let chosen = choices.as_ref().map_or(Types::ALL, |choices| {
            choices
                .all
                .iter()
                .fold(Types::NONE, |types, value| types | Types::of(value))
        });
        let mut all_of = self.each(schema.all_of.iter().flatten())?;
        if let Some(reference) = keywords.get("$ref") {
            all_of.extend(self.reference(reference)?);
        }
        let mut unions = Vec::new();
        for (branches, only_one) in [(&schema.any_of, false), (&schema.one_of, true)] {
            if let Some(branches) = branches {
                let branches = self.each(branches)?;
                for (id, failures) in branches.iter().zip(&rust.failures_before) {
                    self.nodes[*id].failures_before = *failures;
                }
                unions.push(Union {
                    branches,
                    only_one,
                    tag: None,
                    backtracks: rust.untagged,
                });
            }
        }
        let format = keywords.get("format").and_then(Value::as_str);
        let rust_format = format.filter(|_| self.source == Source::Rust);
        Ok(Node {
            types: types(keywords)? & chosen,
            possible_types: Types::ALL,
            takes_null: rust.takes_null,
            keeps_null: self.source == Source::Rust && !rust.optional,
            null_is_omission: rust.takes_null && rust.optional && !rust.non_null_default,
            failures_before: 0,
            shortcut: Shortcut::None,
            exact: rust.exact,
            format: format.map(str::to_owned),
            refuses_blank: rust_format.and_then(format_example).is_some()
                && keywords.get("default").is_none_or(|default| default != ""),
            precheck: rust_format.and_then(precheck_for),
            choices,
            number: match number_rules(schema) {
                // Draft 4 writes `"exclusiveMinimum": true`.
                Err(_) if self.source == Source::Foreign => None,
                rules => rules?,
            },
            string: string_rules(keywords, |source| self.if_supported(Pattern::new(source)))?,
            array: self.array_rules(schema)?,
            object: self.object_rules(schema)?,
            all_of,
            unions,
            not: self.each(schema.not.as_deref())?.pop(),
        })
    }

    fn each<'a>(&mut self, schemas: impl IntoIterator<Item = &'a Schema>) -> Compiled<Vec<Id>> {
        schemas
            .into_iter()
            .map(|schema| self.schema(schema))
            .collect()
    }

    fn shared(&mut self, pointer: String, schema: &Schema) -> Compiled<Id> {
        if let Some(id) = self.by_pointer.get(&pointer) {
            return Ok(*id);
        }
        self.by_pointer.insert(pointer, self.nodes.len());
        self.schema(schema)
    }

    fn reference(&mut self, reference: &Value) -> Compiled<Option<Id>> {
        let local = reference
            .as_str()
            .filter(|text| *text == "#" || text.starts_with("#/"));
        let local = local.ok_or_else(|| {
            format!("the `$ref` {reference} is remote or an anchor; only local pointers such as \"#/$defs/name\" are followed")
        });
        let Some(local) = self.if_supported(local)? else {
            return Ok(None);
        };
        let dangling = || format!("the `$ref` {reference} points at nothing");
        let pointer = raw::pointer(local).ok_or_else(dangling)?;
        if let Some(id) = self.by_pointer.get(&pointer) {
            return Ok(Some(*id));
        }
        let target = self.document.pointer(&pointer).ok_or_else(dangling)?;
        // Only the typed definition has what its Rust type knows.
        let name = pointer
            .strip_prefix("/$defs/")
            .filter(|_| self.source == Source::Rust);
        let id = match name.and_then(|name| self.root.defs.as_ref()?.get(name)) {
            Some(definition) => self.shared(pointer, definition),
            None => self.shared(pointer, &Schema::from_value(target)),
        };
        id.map(Some)
    }

    /// Compiles a schema that the model leaves untyped, since no Rust type gives it.
    fn untyped(&mut self, schema: &Value) -> Compiled<Id> {
        self.schema(&Schema::from_value(schema))
    }

    fn array_rules(&mut self, schema: &Schema) -> Compiled<Option<Box<ArrayRules>>> {
        let keywords = &schema.keywords;
        let has_subschemas = schema.prefix_items.is_some() || schema.items.is_some();
        if !has_subschemas && !has_any(keywords, &["items", "minItems", "maxItems", "uniqueItems"])
        {
            return Ok(None);
        }
        let unique = keywords
            .get("uniqueItems")
            .map_or(Some(false), Value::as_bool);
        let (prefix, items) = match keywords.get("items") {
            Some(_) if schema.prefix_items.is_some() => {
                return Err(must_be("items", "one schema beside `prefixItems`"));
            }
            // This is draft 7's tuple, and `additionalItems` means nothing anywhere else.
            Some(Value::Array(positions)) => (
                positions
                    .iter()
                    .map(|position| self.untyped(position))
                    .collect::<Compiled<_>>()?,
                keywords
                    .get("additionalItems")
                    .map(|rest| self.untyped(rest))
                    .transpose()?,
            ),
            _ => (
                self.each(schema.prefix_items.iter().flatten())?,
                self.each(schema.items.as_deref())?.pop(),
            ),
        };
        Ok(Some(Box::new(ArrayRules {
            prefix,
            items,
            count: count(keywords, "minItems", "maxItems")?,
            unique: unique.ok_or_else(|| must_be("uniqueItems", "true or false"))?,
        })))
    }

    fn object_rules(&mut self, schema: &Schema) -> Compiled<Option<Box<ObjectRules>>> {
        let keywords = &schema.keywords;
        let has_subschemas = schema.properties.is_some()
            || schema.pattern_properties.is_some()
            || schema.additional_properties.is_some();
        let others = [
            "required",
            "minProperties",
            "maxProperties",
            "propertyNames",
        ];
        let dependencies = self.dependencies(keywords)?;
        if !has_subschemas && dependencies.is_empty() && !has_any(keywords, &others) {
            return Ok(None);
        }
        let mut rules = ObjectRules {
            names: entries(&schema.properties).map(|(name, _)| name).collect(),
            count: count(keywords, "minProperties", "maxProperties")?,
            key: keywords
                .get("propertyNames")
                .map(|key| self.untyped(key))
                .transpose()?,
            dependencies,
            key_format: schema.rust.key_format,
            is_untagged_map: schema.rust.is_untagged_map,
            ..ObjectRules::default()
        };
        for (name, property) in entries(&schema.properties) {
            rules.properties.push(self.schema(property)?);
            let filled_in = self.source == Source::Rust
                && property.rust.unchecked != Some(Unchecked::LeftToVariant);
            if let Some(default) = property.keywords.get("default").filter(|_| filled_in) {
                // An `Option` is `None` when omitted, if its default was declared only to schemars.
                let rust = &property.rust;
                let is_own = rust.computed_default || (rust.serde_default && !rust.takes_null);
                let defaults = if is_own {
                    &mut rules.own_defaults
                } else {
                    &mut rules.defaults
                };
                defaults.push((name.to_owned(), constant(default, "default")?));
            }
        }
        let mut knows_every_key = true;
        for (pattern, property) in entries(&schema.pattern_properties) {
            match self.if_supported(Pattern::new(pattern))? {
                Some(pattern) => rules.patterns.push((pattern, self.schema(property)?)),
                None => knows_every_key = false,
            }
        }
        if let Some(required) = keywords.get("required") {
            rules.required = names(required, "required")?;
        }
        if knows_every_key && let Some(additional) = &schema.additional_properties {
            rules.additional = match additional.literal {
                Some(Value::Bool(true)) => Additional::Open,
                Some(_) => Additional::Closed,
                None => Additional::Each(self.schema(additional)?),
            };
        }
        for flattened in &schema.rust.flattened_enums {
            rules.flattened_enums.push(self.flattened_enum(flattened)?);
        }
        Ok(Some(Box::new(rules)))
    }

    /// Draft 7's `dependencies` holds both kinds, which later drafts keep apart.
    fn dependencies(&mut self, keywords: &Keywords) -> Compiled<Vec<Dependency>> {
        let mut all = Vec::new();
        for keyword in ["dependentRequired", "dependentSchemas", "dependencies"] {
            let Some(rules) = keywords.get(keyword) else {
                continue;
            };
            for (key, rule) in rules
                .as_object()
                .ok_or_else(|| must_be(keyword, "an object"))?
            {
                let (mut required, mut schema) = (Vec::new(), None);
                if keyword == "dependentRequired" || (keyword == "dependencies" && rule.is_array())
                {
                    required = names(rule, &format!("{keyword}.{key}"))?;
                } else {
                    let id = self.untyped(rule)?;
                    if let Some(rules) = &mut self.nodes[id].object {
                        rules.when = format!(" when {} is given", quote(key));
                    }
                    schema = Some(id);
                }
                all.push(Dependency {
                    key: key.clone(),
                    required,
                    schema,
                });
            }
        }
        Ok(all)
    }

    fn flattened_enum(&mut self, flattened: &TaggedVariants) -> Compiled<FlattenedEnum> {
        let (key, variants) = (flattened.tag.clone(), &flattened.variants);
        let (mut nodes, mut fields) = (Vec::new(), HashSet::new());
        for (value, variant) in variants {
            let id = self.schema(variant)?;
            let rules = self.nodes[id].object.get_or_insert_default();
            rules.when = format!(" when {key} is {}", Value::from(value.as_str()));
            fields.extend(rules.names.iter().map(str::to_owned));
            nodes.push(id);
        }
        Ok(FlattenedEnum {
            tag: Tag {
                key,
                values: variants.iter().map(|(value, _)| value).collect(),
                nodes,
            },
            fields: fields.into_iter().collect(),
        })
    }
}
