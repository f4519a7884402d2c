//! Visits each part of a valid value together with the node that it fits.

use super::node::{Id, Node, Types, Union, object_rules};
use super::validator::Validator;
use crate::json::{Json, PathRef};

/// `times` is how often serde will go over this value; see [`attempts`].
pub(super) fn walk<'a>(
    validator: &mut Validator<'a>,
    id: Id,
    value: &mut Json<'a>,
    path: PathRef<'_>,
    times: usize,
    visit: &mut impl FnMut(&'a Node, &mut Json<'a>, PathRef<'_>),
) {
    let node = &validator.nodes[id];
    if value.is_null() || !validator.enter(times) {
        return;
    }
    match (&mut *value, &node.array, &node.object) {
        (Json::Array(items), Some(rules), _) => {
            for (index, item) in items.iter_mut().enumerate() {
                if let Some(id) = rules.item(index) {
                    walk(
                        validator,
                        id,
                        item,
                        PathRef::Index(&path, index),
                        times,
                        visit,
                    );
                }
            }
        }
        (Json::Object(members), _, Some(rules)) => {
            for (key, member) in members.iter_mut() {
                rules.for_key(key, |id| {
                    walk(
                        validator,
                        id,
                        member,
                        PathRef::Key(&path, key),
                        times,
                        visit,
                    );
                    true
                });
            }
            for dependency in &rules.dependencies {
                if let Some(id) = dependency.schema
                    && value.get(&dependency.key).is_some()
                {
                    walk(validator, id, value, path, times, visit);
                }
            }
            for flat in &rules.flattened_enums {
                if let Json::Object(members) = value
                    && let Some(id) = flat.tag.variant(members)
                {
                    walk(validator, id, value, path, times, visit);
                }
            }
        }
        _ => {}
    }
    for id in &node.all_of {
        walk(validator, *id, value, path, times, visit);
    }
    for union in &node.unions {
        if let Some(id) = branch(validator, union, value) {
            let times = times.saturating_mul(attempts(validator.nodes, union, id, value));
            walk(validator, id, value, path, times, visit);
        }
    }
    visit(node, value, path);
    validator.leave();
}

fn branch(validator: &mut Validator<'_>, union: &Union, value: &Json<'_>) -> Option<Id> {
    if let (Some(tag), Json::Object(members)) = (&union.tag, value) {
        return tag.variant(members);
    }
    let nodes = validator.nodes;
    let mut possible = union
        .branches
        .iter()
        .copied()
        .filter(|id| nodes[*id].possible_types.intersects(Types::of(value)))
        // Keys are compared first, since validating at each level would walk a deep value many times.
        .filter(|id| match (value, object_rules(nodes, *id)) {
            (Json::Object(members), Some(rules)) => rules.takes_keys(members),
            _ => true,
        })
        .peekable();
    // The value is known to fit, so the last possible branch needs no test.
    while let Some(id) = possible.next() {
        if possible.peek().is_none() || validator.is_valid(id, value) {
            return Some(id);
        }
    }
    None
}

/// How many variants of an untagged enum serde may follow into `value` before it settles. That
/// multiplies at each level, so it is charged to the budget here, while the call can still be refused.
fn attempts(nodes: &[Node], union: &Union, chosen: Id, value: &Json<'_>) -> usize {
    let descends = |id: &&Id| match value {
        Json::Array(_) => nodes[**id].possible_types.intersects(Types::ARRAY),
        Json::Object(members) => object_rules(nodes, **id).is_some_and(|rules| {
            members
                .iter()
                .any(|(key, value)| value.is_container() && rules.declares(key))
        }),
        _ => false,
    };
    let earlier = union
        .branches
        .iter()
        .take_while(|id| union.backtracks && **id != chosen);
    1 + earlier.filter(descends).count()
}
