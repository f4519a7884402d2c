//! Proves that no value fits two branches of a `oneOf`, so that it means what `anyOf` does.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde_json::Value;

use super::Comparer;
use crate::diff::values::{Key, choices, is_closed, keys, refuses, required, types};

/// The most objects that are compared in pairs. More than that must all be told apart in one way.
const MAX_PAIRED: usize = 256;

impl<'a> Comparer<'a> {
    pub(super) fn are_disjoint(&self, side: usize, branches: &'a [Value]) -> bool {
        let branches = branches.iter().map(|branch| self.resolved(side, branch));
        by_type(branches).into_iter().all(|(name, branches)| {
            have_distinct_values(&branches)
                || (name == "object" && self.are_distinct_objects(side, &branches))
        })
    }

    fn are_distinct_objects(&self, side: usize, objects: &[&'a Value]) -> bool {
        let property = |object: &'a Value, name: &str| {
            Some(self.resolved(side, object["properties"].get(name)?))
        };
        let required: Vec<_> = objects.iter().map(|object| required(object)).collect();
        let is_tag = |name: &&str| {
            let tags = objects.iter().map(|object| property(object, name));
            required.iter().all(|required| required.contains(name))
                && Option::<Vec<_>>::from_iter(tags).is_some_and(|tags| share_no_value(&tags))
        };
        let excludes = |a: usize, b: usize| {
            required[a].iter().any(|name| {
                let both = property(objects[a], name).zip(property(objects[b], name));
                refuses(objects[b], name) || both.is_some_and(|(a, b)| share_no_value(&[b, a]))
            })
        };
        let apart = |a: usize, b: usize| {
            have_distinct_values(&[objects[b], objects[a]]) || excludes(a, b) || excludes(b, a)
        };
        required.iter().take(1).flatten().any(is_tag)
            || each_requires_its_own_key(objects)
            || (objects.len() <= MAX_PAIRED
                && (0..objects.len()).all(|a| (0..a).all(|b| apart(a, b))))
    }
}

/// The schemas that allow each type.
fn by_type<'a>(schemas: impl Iterator<Item = &'a Value>) -> BTreeMap<&'a str, Vec<&'a Value>> {
    let mut by_type = BTreeMap::<_, Vec<_>>::new();
    for schema in schemas {
        for name in types(schema) {
            by_type.entry(name).or_default().push(schema);
        }
    }
    by_type
}

fn share_no_value(schemas: &[&Value]) -> bool {
    let by_type = by_type(schemas.iter().copied());
    by_type.values().all(|same| have_distinct_values(same))
}

/// Whether there is one schema, or each lists its values and no two list the same one.
fn have_distinct_values(schemas: &[&Value]) -> bool {
    let mut seen = HashSet::new();
    schemas.len() == 1
        || schemas.iter().enumerate().all(|(at, schema)| {
            let Some(values) = choices(schema) else {
                return false;
            };
            // Two lists or objects may be equal to JSON Schema and differ as keys.
            let is_new =
                |value| !seen.contains(&Key::of(value)) && !value.is_array() && !value.is_object();
            let all_new = at == 0 || values.iter().all(is_new);
            seen.extend(values.iter().map(Key::of));
            all_new
        })
}

/// Whether each object is closed, and requires a property that no other has.
fn each_requires_its_own_key(objects: &[&Value]) -> bool {
    let mut owners = HashMap::<_, usize>::new();
    for name in objects.iter().flat_map(|it| keys(&it["properties"])) {
        *owners.entry(name).or_default() += 1;
    }
    objects.iter().all(|object| {
        let required = required(object);
        is_closed(object)
            && keys(&object["properties"]).any(|name| owners[name] == 1 && required.contains(name))
    })
}
