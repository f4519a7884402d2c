//! A compiled schema. Nodes refer to each other by index, so recursion needs no special case.

use std::collections::HashSet;
use std::ops::{BitAnd, BitOr};

use super::names::Names;
use super::pattern::Pattern;
use crate::json::{Json, Members, Number, member};

pub(super) type Id = usize;

pub(super) const ROOT: Id = 0;

/// A set of JSON types.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) struct Types(u8);

impl Types {
    pub(super) const NONE: Self = Self(0);
    pub(super) const NULL: Self = Self(1);
    pub(super) const BOOLEAN: Self = Self(2);
    pub(super) const INTEGER: Self = Self(4);
    pub(super) const FRACTION: Self = Self(8);
    pub(super) const NUMBER: Self = Self(4 | 8);
    pub(super) const STRING: Self = Self(16);
    pub(super) const ARRAY: Self = Self(32);
    pub(super) const OBJECT: Self = Self(64);
    pub(super) const ALL: Self = Self(127);

    pub(super) fn named(name: &str) -> Option<Self> {
        Some(match name {
            "null" => Self::NULL,
            "boolean" => Self::BOOLEAN,
            "integer" => Self::INTEGER,
            "number" => Self::NUMBER,
            "string" => Self::STRING,
            "array" => Self::ARRAY,
            "object" => Self::OBJECT,
            _ => return None,
        })
    }

    pub(super) fn of(value: &Json<'_>) -> Self {
        match value {
            Json::Null => Self::NULL,
            Json::Bool(_) => Self::BOOLEAN,
            Json::Number(number) if number.is_integer() => Self::INTEGER,
            Json::Number(_) => Self::FRACTION,
            Json::String(_) => Self::STRING,
            Json::Array(_) => Self::ARRAY,
            Json::Object(_) => Self::OBJECT,
        }
    }

    pub(super) fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl Default for Types {
    fn default() -> Self {
        Self::ALL
    }
}

impl BitOr for Types {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl BitAnd for Types {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }
}

/// One compiled subschema. The default accepts anything.
#[derive(Debug, Default)]
pub(super) struct Node {
    /// What `type`, `enum` and `const` allow.
    pub(super) types: Types,
    /// `types`, narrowed by references and unions.
    pub(super) possible_types: Types,
    /// Whether the Rust type takes null though it is not declared, as an `Option` does.
    pub(super) takes_null: bool,
    /// Whether null is a value here and not an omission, as for an `Option<Option<T>>`.
    pub(super) keeps_null: bool,
    pub(super) shortcut: Shortcut,
    /// Whether, as a property, its null gives the function the same value as omitting it.
    pub(super) null_is_omission: bool,
    /// As a variant of an untagged enum: the fewest variants that serde fails on before it.
    pub(super) failures_before: usize,
    pub(super) exact: bool,
    pub(super) format: Option<String>,
    /// Whether this is a Rust type with a known `format`, whose parser would refuse a blank.
    pub(super) refuses_blank: bool,
    /// What a string of this `format` must look like before its Rust type is asked.
    pub(super) precheck: Option<fn(&str) -> bool>,
    pub(super) choices: Option<Box<EnumRules>>,
    pub(super) number: Option<Box<NumberRules>>,
    pub(super) string: Option<Box<StringRules>>,
    pub(super) array: Option<Box<ArrayRules>>,
    pub(super) object: Option<Box<ObjectRules>>,
    /// `allOf` and `$ref`.
    pub(super) all_of: Vec<Id>,
    pub(super) unions: Vec<Union>,
    pub(super) not: Option<Id>,
}

impl Node {
    /// The nodes that apply to the same value as this one.
    pub(super) fn in_place_subschemas(&self) -> impl Iterator<Item = Id> {
        let branches = self.unions.iter().flat_map(|union| &union.branches);
        let dependencies = self.object.iter().flat_map(|rules| &rules.dependencies);
        let dependents = dependencies.filter_map(|dependency| dependency.schema);
        let always = self.all_of.iter().chain(branches).chain(&self.not);
        always.copied().chain(dependents)
    }
}

#[derive(Debug)]
pub(super) struct EnumRules {
    /// In declared order, for messages.
    pub(super) all: Vec<Json<'static>>,
    pub(super) strings: Names,
    pub(super) others: HashSet<Json<'static>>,
}

#[derive(Debug, Default)]
pub(super) struct NumberRules {
    pub(super) minimum: Option<Number>,
    pub(super) maximum: Option<Number>,
    pub(super) above: Option<Number>,
    pub(super) below: Option<Number>,
    pub(super) multiple_of: Option<Number>,
    /// The range of the Rust type, which is enforced without being declared.
    pub(super) rust: Option<(Number, Number)>,
}

#[derive(Debug, Clone, Copy, Default)]
pub(super) struct SizeLimits {
    pub(super) min: usize,
    pub(super) max: Option<usize>,
}

impl SizeLimits {
    pub(super) fn is_any(self) -> bool {
        self.min == 0 && self.max.is_none()
    }
}

#[derive(Debug, Default)]
pub(super) struct StringRules {
    pub(super) length: SizeLimits,
    pub(super) pattern: Option<Pattern>,
}

#[derive(Debug, Default)]
pub(super) struct ArrayRules {
    pub(super) prefix: Vec<Id>,
    pub(super) items: Option<Id>,
    pub(super) count: SizeLimits,
    pub(super) unique: bool,
}

impl ArrayRules {
    pub(super) fn item(&self, index: usize) -> Option<Id> {
        self.prefix.get(index).copied().or(self.items)
    }
}

#[derive(Debug, Default)]
pub(super) struct ObjectRules {
    pub(super) names: Names,
    /// One for each of `names`.
    pub(super) properties: Vec<Id>,
    pub(super) required: Vec<String>,
    pub(super) patterns: Vec<(Pattern, Id)>,
    pub(super) additional: Additional,
    /// `propertyNames`, which each key must fit as a string.
    pub(super) key: Option<Id>,
    pub(super) dependencies: Vec<Dependency>,
    pub(super) count: SizeLimits,
    /// Those that are filled in before the arguments are deserialized.
    pub(super) defaults: Vec<(String, Json<'static>)>,
    /// Those that the Rust side gives itself. They are filled in only for hooks and approvers to see.
    pub(super) own_defaults: Vec<(String, Json<'static>)>,
    /// The `format` of the keys that are not declared.
    pub(super) key_format: Option<&'static str>,
    /// Whether serde tries another variant when a key lacks that format.
    pub(super) is_untagged_map: bool,
    /// Each other name of a property, and the property's own.
    pub(super) aliases: Vec<(String, String)>,
    pub(super) groups: Vec<Group>,
    pub(super) flattened_enums: Vec<FlattenedEnum>,
    /// Why these rules apply, as in ` when kind is "card"`.
    pub(super) when: String,
}

/// What `additionalProperties` says.
#[derive(Debug, Default, Clone, Copy, PartialEq, Eq)]
pub(super) enum Additional {
    #[default]
    Open,
    Closed,
    Each(Id),
}

impl ObjectRules {
    #[inline(always)]
    pub(super) fn property(&self, key: &str) -> Option<Id> {
        self.names.find(key).map(|index| self.properties[index])
    }

    pub(super) fn declares(&self, key: &str) -> bool {
        self.names.find(key).is_some()
            || self
                .patterns
                .iter()
                .any(|(pattern, _)| pattern.is_match(key))
    }

    /// Calls `apply` with each node that applies to `key`. Gives false if one call does, or the key is
    /// not allowed.
    pub(super) fn for_key(&self, key: &str, mut apply: impl FnMut(Id) -> bool) -> bool {
        let declared = self.property(key);
        let mut known = declared.is_some();
        if declared.is_some_and(|id| !apply(id)) {
            return false;
        }
        for (pattern, id) in &self.patterns {
            if pattern.is_match(key) {
                known = true;
                if !apply(*id) {
                    return false;
                }
            }
        }
        known
            || match self.additional {
                Additional::Open => true,
                Additional::Closed => false,
                Additional::Each(id) => apply(id),
            }
    }

    /// The declared keys that are among `members`.
    pub(super) fn given(&self, members: &Members<'_>) -> HashSet<&str> {
        let found = members.iter().filter_map(|(key, _)| self.names.find(key));
        found.map(|index| self.names.get(index)).collect()
    }

    /// Whether `members` has every required key and no forbidden one.
    pub(super) fn takes_keys(&self, members: &Members<'_>) -> bool {
        self.required
            .iter()
            .all(|name| member(members, name).is_some())
            && (self.additional != Additional::Closed
                || members.iter().all(|(key, _)| self.declares(key)))
    }

    /// Whether `key` is among `members`. A null that an `Option` reads as omitted is not.
    pub(super) fn is_given(&self, nodes: &[Node], members: &Members<'_>, key: &str) -> bool {
        let omits = |id: Id| nodes[id].takes_null && !nodes[id].keeps_null;
        member(members, key)
            .is_some_and(|value| !value.is_null() || !self.property(key).is_some_and(omits))
    }

    /// The declared key that an undeclared `key` is another spelling of.
    pub(super) fn intended_key(&self, key: &str) -> Option<&str> {
        let respelt = || Some(self.names.get(self.names.find_folded(key)?));
        self.aliased(key)
            .or_else(respelt)
            .filter(|_| !self.declares(key))
    }

    /// The declared key that `key` is an alias of.
    pub(super) fn aliased(&self, key: &str) -> Option<&str> {
        let found = self.aliases.iter().find(|(alias, _)| alias == key);
        found.map(|(_, declared)| declared.as_str())
    }
}

/// What an object must also meet once `key` is given.
#[derive(Debug)]
pub(super) struct Dependency {
    pub(super) key: String,
    pub(super) required: Vec<String>,
    pub(super) schema: Option<Id>,
}

/// Either/or parameters.
#[derive(Debug)]
pub(super) struct Group {
    pub(super) names: Vec<String>,
    /// Those of `names` whose null counts as given.
    pub(super) nullable: Vec<String>,
    pub(super) only_one: bool,
}

impl Group {
    pub(super) fn given<'g>(&'g self, members: &Members<'_>) -> impl Iterator<Item = &'g String> {
        self.names.iter().filter(|name| {
            member(members, name)
                .is_some_and(|value| !value.is_null() || self.nullable.contains(name))
        })
    }

    pub(super) fn holds(&self, members: &Members<'_>) -> bool {
        let given = self.given(members).count();
        given == 1 || (given > 1 && !self.only_one)
    }
}

/// A discriminator, which picks a branch by the string under one key.
#[derive(Debug)]
pub(super) struct Tag {
    pub(super) key: String,
    pub(super) values: Names,
    /// One for each of `values`.
    pub(super) nodes: Vec<Id>,
}

impl Tag {
    pub(super) fn variant(&self, members: &Members<'_>) -> Option<Id> {
        let index = self.values.find(member(members, &self.key)?.as_str()?)?;
        Some(self.nodes[index])
    }
}

/// A tagged enum whose fields stand among the tool's other parameters.
#[derive(Debug)]
pub(super) struct FlattenedEnum {
    pub(super) tag: Tag,
    /// The fields of all its variants.
    pub(super) fields: Names,
}

impl FlattenedEnum {
    /// Whether `key` belongs to a variant other than `variant`.
    pub(super) fn belongs_to_another(&self, variant: &Node, key: &str) -> bool {
        self.fields.find(key).is_some()
            && !variant
                .object
                .as_ref()
                .is_some_and(|object| object.declares(key))
    }
}

#[derive(Debug)]
pub(super) struct Union {
    pub(super) branches: Vec<Id>,
    /// Whether this is a `oneOf`.
    pub(super) only_one: bool,
    /// Set when one key tells all the object branches apart.
    pub(super) tag: Option<Tag>,
    /// Whether this is an untagged Rust enum, whose variants serde tries in turn.
    pub(super) backtracks: bool,
}

/// The object rules of a node, or of the node that it only refers to.
pub(super) fn object_rules(nodes: &[Node], id: Id) -> Option<&ObjectRules> {
    let node = &nodes[id];
    match (node.all_of.as_slice(), node.unions.as_slice()) {
        _ if node.object.is_some() => node.object.as_deref(),
        ([only], []) => object_rules(nodes, *only),
        ([], [union]) if union.branches.len() == 1 => object_rules(nodes, union.branches[0]),
        _ => None,
    }
}

/// Whether walking to this node can change a value or refuse it, numbers aside.
pub(super) fn needs_finalizing(node: &Node) -> bool {
    node.unions.iter().any(|union| union.backtracks)
        || node.object.as_ref().is_some_and(|rules| {
            let takes_respellings =
                rules.additional != Additional::Closed && !rules.names.is_empty();
            takes_respellings
                || !rules.defaults.is_empty()
                || !rules.flattened_enums.is_empty()
                || rules.key_format.is_some()
        })
}

#[derive(Debug, Default, Clone, Copy)]
pub(super) enum Shortcut {
    #[default]
    None,
    AnyString,
    EnumRules,
    Pattern,
    Integer {
        least: i64,
        most: i64,
    },
    /// An object, with no rule but those on its members.
    Members,
}
