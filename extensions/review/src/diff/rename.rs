//! Rewrites an input schema as it would be if its parameters had other names.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

use super::schema::is_constraint;

/// Old names of parameters, each with its new one.
#[derive(Default)]
pub(super) struct Renames<'a> {
    new_names: BTreeMap<&'a str, &'a str>,
    taken: BTreeSet<&'a str>,
}

impl<'a> Renames<'a> {
    /// Does nothing if another parameter has been given that name.
    pub(super) fn insert(&mut self, old: &'a str, new: &'a str) {
        if self.taken.insert(new) {
            self.new_names.insert(old, new);
        }
    }

    pub(super) fn get(&self, old: &str) -> Option<&'a str> {
        self.new_names.get(old).copied()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.new_names.is_empty()
    }

    /// `None` for a name that a renamed parameter takes, since it would then mean two things.
    pub(super) fn name<'n>(&self, name: &'n str) -> Option<&'n str>
    where
        'a: 'n,
    {
        (!self.taken.contains(name)).then(|| self.get(name).unwrap_or(name))
    }

    /// `None` if the schema may depend on the names in a way that cannot be rewritten.
    pub(super) fn schema(&self, schema: &Value) -> Option<Value> {
        let Value::Object(keywords) = schema else {
            return Some(schema.clone());
        };
        let rewritten = keywords.iter().map(|(key, value)| {
            let value = match key.as_str() {
                "properties" => self.keys(value, |schema| Some(schema.clone()))?,
                "required" => self.names(value)?,
                "dependentRequired" | "dependentSchemas" | "dependencies" => {
                    self.keys(value, |it| {
                        if it.is_array() {
                            self.names(it)
                        } else {
                            self.schema(it)
                        }
                    })?
                }
                "allOf" | "anyOf" | "oneOf" => {
                    let branches = value.as_array()?.iter().map(|it| self.schema(it));
                    branches.collect::<Option<_>>()?
                }
                "not" | "if" | "then" | "else" => self.schema(value)?,
                "type"
                | "additionalProperties"
                | "unevaluatedProperties"
                | "minProperties"
                | "maxProperties" => value.clone(),
                key if is_constraint(key) => return None,
                _ => value.clone(),
            };
            Some((key.clone(), value))
        });
        rewritten.collect::<Option<Map<_, _>>>().map(Value::Object)
    }

    fn names(&self, list: &Value) -> Option<Value> {
        list.as_array()?
            .iter()
            .map(|name| self.name(name.as_str()?))
            .collect()
    }

    fn keys(&self, object: &Value, rewrite: impl Fn(&Value) -> Option<Value>) -> Option<Value> {
        let members = object.as_object()?.iter();
        members
            .map(|(name, value)| Some((self.name(name)?, rewrite(value)?)))
            .collect()
    }
}
