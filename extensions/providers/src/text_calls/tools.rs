//! What the reader knows of the declared tools: their names, and the types of their parameters.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound;

use serde_json::Value;
use tool_schema::raw::{Unions, branches, list, members, strings};

use super::literal;

/// The key is a name by which the model may call the tool.
#[derive(Debug, Default)]
pub(super) struct Tools(BTreeMap<String, Parameters>);

#[derive(Debug, Clone)]
struct Parameters {
    named: BTreeMap<String, Types>,
    others: Types,
}

/// The types that a schema names. It is empty if any value will do.
type Types = BTreeSet<Type>;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Type {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

impl Tools {
    pub(super) fn add(&mut self, names: [&str; 2], schema: &Value) {
        let objects = branches(schema, [schema], Unions::All);
        let mut named = BTreeMap::<_, Types>::new();
        for (name, property) in objects.flat_map(|one| members(one.get("properties"))) {
            let known = named.entry(name.clone()).or_default();
            known.extend(types(schema, property));
        }
        let others = types(schema, &schema["additionalProperties"]);
        let parameters = Parameters { named, others };
        self.0
            .extend(names.map(|name| (name.to_owned(), parameters.clone())));
    }

    pub(super) fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    pub(super) fn has_prefix(&self, prefix: &str) -> bool {
        let from = (Bound::Included(prefix), Bound::Unbounded);
        let next = self.0.range::<str, _>(from).next();
        next.is_some_and(|(name, _)| name.starts_with(prefix))
    }

    /// The JSON for a value that was written with no quotes. Where the parameter takes a string, the
    /// text stays as it is, unless it spells a value of another type that the parameter takes.
    pub(super) fn type_value(&self, tool: &str, parameter: &str, raw: &str) -> String {
        let tool = self.0.get(tool);
        let types = tool.map(|tool| tool.named.get(parameter).unwrap_or(&tool.others));
        let fits = |json: &String| match types {
            Some(types) if types.contains(&Type::String) => {
                Type::of(json) != Type::String && types.contains(&Type::of(json))
            }
            _ => true,
        };
        let typed = literal::whole(raw).filter(fits);
        typed.unwrap_or_else(|| literal::quote(raw))
    }
}

impl Type {
    fn of(json: &str) -> Self {
        match json.as_bytes().first() {
            Some(b'n') => Self::Null,
            Some(b't' | b'f') => Self::Boolean,
            Some(b'"') => Self::String,
            Some(b'[') => Self::Array,
            Some(b'{') => Self::Object,
            _ => Self::Number,
        }
    }

    fn named(name: &str) -> Self {
        // Gemini's names are in upper case.
        match name.to_ascii_lowercase().as_str() {
            "null" => Self::Null,
            "boolean" => Self::Boolean,
            "integer" | "number" => Self::Number,
            "array" => Self::Array,
            "object" => Self::Object,
            _ => Self::String,
        }
    }
}

fn types(root: &Value, schema: &Value) -> Types {
    let mut types = Types::new();
    for branch in branches(root, [schema], Unions::All) {
        let names = strings(branch.get("type")).chain(branch["type"].as_str());
        types.extend(names.map(Type::named));
        let values = list(branch.get("enum")).iter().chain(branch.get("const"));
        types.extend(values.map(|value| Type::of(&value.to_string())));
        types.extend((branch["nullable"] == true).then_some(Type::Null));
    }
    types
}
