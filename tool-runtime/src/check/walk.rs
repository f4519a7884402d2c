//! Visits each part of a valid value together with the node that it fits.

use super::link::object_rules;
use super::node::{Id, Node, Types, Union};
use super::valid::Judge;
use crate::json::{Json, Trail};

/// `times` is how often serde will go over this value; see [`attempts`].
pub(super) fn walk<'a>(
    judge: &mut Judge<'a>,
    id: Id,
    value: &mut Json<'a>,
    trail: Trail<'_>,
    times: usize,
    visit: &mut impl FnMut(&'a Node, &mut Json<'a>, Trail<'_>),
) {
    let node = &judge.nodes[id];
    if value.is_null() || !judge.enter(times) {
        return;
    }
    match (&mut *value, node) {
        (
            Json::Array(items),
            Node {
                array: Some(rules), ..
            },
        ) => {
            for (index, item) in items.iter_mut().enumerate() {
                if let Some(id) = rules.item(index) {
                    walk(judge, id, item, Trail::Index(&trail, index), times, visit);
                }
            }
        }
        (
            Json::Object(members),
            Node {
                object: Some(rules),
                ..
            },
        ) => {
            for (key, member) in members.iter_mut() {
                rules.govern(key, |id| {
                    walk(judge, id, member, Trail::Key(&trail, key), times, visit);
                    true
                });
            }
            for flat in &rules.flat_enums {
                if let Json::Object(members) = value
                    && let Some(id) = flat.tag.pick(members)
                {
                    walk(judge, id, value, trail, times, visit);
                }
            }
        }
        _ => {}
    }
    for id in &node.all_of {
        walk(judge, *id, value, trail, times, visit);
    }
    for union in &node.unions {
        if let Some(id) = branch(judge, union, value) {
            let times = times.saturating_mul(attempts(judge.nodes, union, id, value));
            walk(judge, id, value, trail, times, visit);
        }
    }
    visit(node, value, trail);
    judge.leave();
}

fn branch(judge: &mut Judge<'_>, union: &Union, value: &Json<'_>) -> Option<Id> {
    if let (Some(tag), Json::Object(members)) = (&union.tag, value) {
        return tag.pick(members);
    }
    let nodes = judge.nodes;
    let mut possible = union
        .branches
        .iter()
        .copied()
        .filter(|id| nodes[*id].reach.meets(Types::of(value)))
        // By keys first: a full test at each level would go over a deep value once for each.
        .filter(|id| match (value, object_rules(nodes, *id)) {
            (Json::Object(members), Some(rules)) => rules.takes_keys(members),
            _ => true,
        })
        .peekable();
    // The value is known to fit, so the last possible branch needs no test.
    while let Some(id) = possible.next() {
        if possible.peek().is_none() || judge.is_valid(id, value) {
            return Some(id);
        }
    }
    None
}

/// How many variants of an untagged enum serde may follow into `value` before it settles. That
/// multiplies at each level, so it is charged to the budget here, while the call can still be refused.
fn attempts(nodes: &[Node], union: &Union, chosen: Id, value: &Json<'_>) -> usize {
    let descends = |id: &&Id| match value {
        Json::Array(_) => nodes[**id].reach.meets(Types::ARRAY),
        Json::Object(members) => object_rules(nodes, **id).is_some_and(|rules| {
            members
                .iter()
                .any(|(key, value)| value.is_container() && rules.knows(key))
        }),
        _ => false,
    };
    let earlier = union
        .branches
        .iter()
        .take_while(|id| union.backtracks && **id != chosen);
    1 + earlier.filter(descends).count()
}
