use serde_json::Value;

use crate::raw;
use crate::raw::Keywords;

/// A JSON Schema. The keywords that hold schemas are typed, so that each part can carry a `RustType`.
#[derive(Debug, Clone, Default, PartialEq)]
#[expect(
    missing_docs,
    reason = "a field with no docs is the keyword of its name"
)]
pub struct Schema {
    /// The whole schema, where it is not an object: `true`, `false`, or something malformed.
    pub literal: Option<Value>,
    /// Every other keyword, known or not, and any of those below whose value is malformed.
    pub keywords: Keywords,
    pub properties: Option<SchemaMap>,
    pub pattern_properties: Option<SchemaMap>,
    pub additional_properties: Option<Box<Schema>>,
    pub prefix_items: Option<Vec<Schema>>,
    pub items: Option<Box<Schema>>,
    pub all_of: Option<Vec<Schema>>,
    pub any_of: Option<Vec<Schema>>,
    pub one_of: Option<Vec<Schema>>,
    pub not: Option<Box<Schema>>,
    pub defs: Option<SchemaMap>,
    pub definitions: Option<SchemaMap>,
    /// It is enforced, and is not published as keywords of its own.
    pub rust: RustType,
}

/// What a Rust type or signature says that its JSON Schema does not.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct RustType {
    /// The type takes null, as an `Option` does.
    pub takes_null: bool,
    /// The property may be omitted, so its null is left undeclared.
    pub optional: bool,
    /// `#[arg(default)]` gives the function its value directly, not through JSON.
    pub computed_default: bool,
    /// The field has a default in the schema that schemars generated, declared here or not.
    pub(crate) serde_default: bool,
    /// That default is not null.
    pub(crate) non_null_default: bool,
    /// The field is marked with `keep_null`.
    pub(crate) keeps_null: bool,
    /// The `format` of a map's keys.
    pub(crate) key_format: Option<&'static str>,
    /// The map is inside an untagged enum, so other keys may be meant for another variant.
    pub(crate) is_untagged_map: bool,
    /// The parameter is never repaired.
    pub exact: bool,
    /// The `format` by which schemars names a numeric type, such as `uint8`.
    pub(crate) number: Option<String>,
    pub(crate) unchecked: Option<Unchecked>,
    /// serde tries the variants of this union in turn.
    pub(crate) untagged: bool,
    /// For each branch of `anyOf`, the fewest variants that serde fails on before it comes to that one.
    pub(crate) failures_before: Vec<usize>,
    /// The schema is closed, but the struct's own `Deserialize` skips unknown keys.
    pub(crate) skips_unknown_keys: bool,
    /// schemars may have put the enum's values out of source order.
    pub(crate) shuffled: bool,
    /// On the root: the enums whose fields stand among the parameters.
    pub flattened_enums: Vec<TaggedVariants>,
}

/// Why any value is taken at a place.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Unchecked {
    /// The type is a `serde_json::Value`.
    AnyValue,
    /// It is a field of a flattened enum, and its variant's schema checks it.
    LeftToVariant,
}

/// An internally tagged enum, with the schema of each variant's own fields.
#[derive(Debug, Clone, PartialEq)]
pub struct TaggedVariants {
    pub(crate) tag: String,
    pub(crate) variants: Vec<(String, Schema)>,
}

/// One typed keyword, by what it holds.
enum Subschemas<'s> {
    Named(&'s mut Option<SchemaMap>),
    Listed(&'s mut Option<Vec<Schema>>),
    One(&'s mut Option<Box<Schema>>),
}

impl Schema {
    /// Deeper schemas would risk the stack. They are not read further, and do not compile.
    pub(crate) const MAX_DEPTH: usize = 256;

    fn typed_keywords(&mut self) -> [(&'static str, Subschemas<'_>); 11] {
        use Subschemas::{Listed, Named, One};
        [
            ("properties", Named(&mut self.properties)),
            ("patternProperties", Named(&mut self.pattern_properties)),
            ("additionalProperties", One(&mut self.additional_properties)),
            ("prefixItems", Listed(&mut self.prefix_items)),
            ("items", One(&mut self.items)),
            ("allOf", Listed(&mut self.all_of)),
            ("anyOf", Listed(&mut self.any_of)),
            ("oneOf", Listed(&mut self.one_of)),
            ("not", One(&mut self.not)),
            ("$defs", Named(&mut self.defs)),
            ("definitions", Named(&mut self.definitions)),
        ]
    }

    /// Reads any value. What is malformed is kept, for the compiler to name.
    pub fn from_value(value: &Value) -> Self {
        let mut schema = Self::default();
        schema.read(value, 0);
        schema
    }

    /// Sets each keyword that `value` has, and keeps the others.
    pub fn extend(&mut self, value: &Value) {
        self.read(value, 0);
    }

    fn read(&mut self, value: &Value, depth: usize) {
        let Some(keywords) = value.as_object().filter(|_| depth < Self::MAX_DEPTH) else {
            self.literal = Some(if value.is_object() {
                Value::Null
            } else {
                value.clone()
            });
            return;
        };
        let inner = |value: &Value| {
            let mut schema = Self::default();
            schema.read(value, depth + 1);
            schema
        };
        for (name, value) in keywords {
            let typed = self
                .typed_keywords()
                .into_iter()
                .find(|(keyword, _)| keyword == name);
            match (typed, value) {
                (Some((_, Subschemas::Named(field))), Value::Object(named)) => {
                    *field = Some(
                        named
                            .iter()
                            .map(|(key, value)| (key.clone(), inner(value)))
                            .collect(),
                    );
                }
                (Some((_, Subschemas::Listed(field))), Value::Array(listed)) => {
                    *field = Some(listed.iter().map(inner).collect());
                }
                (Some((_, Subschemas::One(field))), Value::Object(_) | Value::Bool(_)) => {
                    *field = Some(Box::new(inner(value)));
                }
                _ => drop(self.keywords.insert(name.clone(), value.clone())),
            }
        }
    }

    /// The schema as JSON, without what its Rust types know.
    pub(crate) fn into_value(self) -> Value {
        self.into_value_with(Self::into_value)
    }

    /// As [`Self::into_value`], with `convert` for the schemas directly inside.
    pub(super) fn into_value_with(mut self, convert: fn(Self) -> Value) -> Value {
        let mut keywords = std::mem::take(&mut self.keywords);
        for (name, field) in self.typed_keywords() {
            let value = match field {
                Subschemas::Named(named) => {
                    named.take().map(|named| named.into_value_with(convert))
                }
                Subschemas::Listed(listed) => listed
                    .take()
                    .map(|all| all.into_iter().map(convert).collect()),
                Subschemas::One(one) => one.take().map(|one| convert(*one)),
            };
            keywords.extend(value.map(|value| (name.to_owned(), value)));
        }
        self.literal.unwrap_or(keywords.into())
    }

    /// The schemas directly inside this one.
    pub(crate) fn subschemas(&mut self) -> impl Iterator<Item = &mut Self> {
        self.typed_keywords()
            .into_iter()
            .flat_map(|(_, field)| match field {
                Subschemas::Named(named) => named
                    .as_mut()
                    .map_or(&mut [][..], |named| &mut named.schemas),
                Subschemas::Listed(listed) => listed.as_deref_mut().unwrap_or_default(),
                Subschemas::One(one) => {
                    one.as_deref_mut().map_or(&mut [][..], std::slice::from_mut)
                }
            })
    }

    /// A keyword's string, which is empty if there is none.
    pub fn text(&self, keyword: &str) -> &str {
        self.keywords
            .get(keyword)
            .and_then(Value::as_str)
            .unwrap_or_default()
    }

    /// A keyword's list, which is empty if there is none.
    pub fn list(&self, keyword: &str) -> &[Value] {
        raw::list(self.keywords.get(keyword))
    }

    pub(crate) fn has(&self, keyword: &str) -> bool {
        self.keywords.contains_key(keyword)
    }

    /// Sets a keyword that holds no schema.
    pub fn set(&mut self, keyword: &str, value: impl Into<Value>) {
        self.keywords.insert(keyword.to_owned(), value.into());
    }

    pub(crate) fn requires(&self, property: &str) -> bool {
        self.list("required").iter().any(|name| name == property)
    }

    pub(crate) fn property(&self, name: &str) -> Option<&Self> {
        self.properties.as_ref()?.get(name)
    }

    /// The branches of `anyOf` and `oneOf`.
    pub(crate) fn branches(&self) -> impl Iterator<Item = &Self> {
        let all = self.any_of.iter().chain(&self.one_of).flatten();
        all.filter_map(Self::as_object)
    }

    /// `None` for `true` and `false`.
    pub(crate) fn as_object(&self) -> Option<&Self> {
        self.literal.is_none().then_some(self)
    }

    /// The definition that `$ref` names, unless it is still being written.
    pub(crate) fn target<'d>(&self, definitions: &'d SchemaMap) -> Option<&'d Self> {
        definitions
            .get(self.text("$ref").strip_prefix("#/$defs/")?)?
            .as_object()
    }

    /// The one string that the schema allows, as a tag's does.
    pub(crate) fn only_value(&self) -> Option<&str> {
        match self.list("enum") {
            [only] => only.as_str(),
            _ => None,
        }
    }
}

/// Schemas by name. They come in the order of a `serde_json::Map`, which depends on its features.
#[derive(Debug, Clone, Default)]
pub struct SchemaMap {
    /// Each name's place in `schemas`.
    places: Keywords,
    schemas: Vec<Schema>,
}

/// The names and schemas under a keyword that may be absent.
pub fn entries(map: &Option<SchemaMap>) -> impl Iterator<Item = (&str, &Schema)> {
    map.iter().flat_map(SchemaMap::iter)
}

impl SchemaMap {
    fn place(&self, name: &str) -> Option<usize> {
        usize::try_from(self.places.get(name)?.as_u64()?).ok()
    }

    pub(crate) fn get(&self, name: &str) -> Option<&Schema> {
        self.schemas.get(self.place(name)?)
    }

    pub(crate) fn get_mut(&mut self, name: &str) -> Option<&mut Schema> {
        self.place(name).map(|place| &mut self.schemas[place])
    }

    /// Gives the schema that had this name before.
    pub fn insert(&mut self, name: String, schema: Schema) -> Option<Schema> {
        if let Some(old) = self.get_mut(&name) {
            return Some(std::mem::replace(old, schema));
        }
        self.places.insert(name, self.schemas.len().into());
        self.schemas.push(schema);
        None
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&str, &Schema)> {
        self.places
            .keys()
            .filter_map(|name| Some((name.as_str(), self.get(name)?)))
    }

    /// In the order of insertion.
    pub(crate) fn iter_mut(&mut self) -> impl Iterator<Item = (&str, &mut Schema)> {
        let mut names: Vec<_> = self.places.iter().collect();
        names.sort_by_key(|(_, place)| place.as_u64());
        names
            .into_iter()
            .map(|(name, _)| name.as_str())
            .zip(&mut self.schemas)
    }

    fn into_value_with(mut self, convert: fn(Schema) -> Value) -> Value {
        let names: Vec<_> = self.places.keys().cloned().collect();
        let entry = |name: String| {
            let schema = self.get_mut(&name).map(std::mem::take).unwrap_or_default();
            (name, convert(schema))
        };
        names.into_iter().map(entry).collect()
    }
}

impl PartialEq for SchemaMap {
    fn eq(&self, other: &Self) -> bool {
        self.schemas.len() == other.schemas.len()
            && self
                .iter()
                .all(|(name, schema)| other.get(name) == Some(schema))
    }
}

impl FromIterator<(String, Schema)> for SchemaMap {
    fn from_iter<I: IntoIterator<Item = (String, Schema)>>(entries: I) -> Self {
        let mut map = Self::default();
        for (name, schema) in entries {
            map.insert(name, schema);
        }
        map
    }
}
