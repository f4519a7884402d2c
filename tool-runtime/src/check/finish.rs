//! Makes a valid value into the one that hooks, the person who confirms and the function all see.

use super::node::{Node, ObjectRules, Others, Types};
use super::valid::Judge;
use super::walk::walk;
use super::{ROOT, Report, Settings};
use crate::json::{Json, Members, Number, Trail, member};

pub(super) fn finish<'a>(
    judge: &mut Judge<'a>,
    value: &mut Json<'a>,
    settings: Settings,
    report: &mut Report,
) {
    let nodes = judge.nodes;
    walk(
        judge,
        ROOT,
        value,
        Trail::Root,
        1,
        &mut |node, value, trail| {
            finish_node(nodes, node, value, trail, settings, report);
        },
    );
}

/// Whether walking to this node can change a value or refuse it, numbers aside.
pub(super) fn has_work(node: &Node) -> bool {
    node.unions.iter().any(|union| union.backtracks)
        || node.object.as_ref().is_some_and(|rules| {
            let takes_respellings = rules.others != Others::Closed && !rules.names.is_empty();
            takes_respellings || !rules.defaults.is_empty() || !rules.flat_enums.is_empty()
        })
}

#[inline]
pub(super) fn finish_node<'a>(
    nodes: &'a [Node],
    node: &'a Node,
    value: &mut Json<'a>,
    trail: Trail<'_>,
    settings: Settings,
    report: &mut Report,
) {
    match (value, &node.object) {
        (Json::Number(number), _) => settle(node, number),
        (Json::Object(members), Some(rules)) => {
            if settings.repair {
                refuse_respellings(rules, members, trail, report);
            }
            for flat in &rules.flat_enums {
                if let Some(id) = flat.tag.pick(members) {
                    members.retain(|(key, _)| !flat.is_foreign(&nodes[id], key));
                }
            }
            for (name, default) in &rules.defaults {
                if member(members, name).is_none() {
                    members.push((name.into(), default.clone()));
                }
            }
        }
        _ => {}
    }
}

/// `5.0` becomes `5` where an integer is declared, and a very long integer a float where Rust wants one.
fn settle(node: &Node, number: &mut Number) {
    let is_rust_float = || {
        matches!(
            node.number.as_ref().and_then(|rules| rules.rust),
            Some((Number::Float(_), _))
        )
    };
    match *number {
        Number::Whole(integer) if !node.types.meets(Types::FRACTION) => {
            *number = Number::Int(integer)
        }
        Number::Int(_) | Number::Wide(_) | Number::Huge(_)
            if is_rust_float() && number.to_json().is_none() =>
        {
            *number = Number::Float(number.as_f64());
        }
        _ => {}
    }
}

/// An open object takes any key, but `{"Owner": ..}` must not run as if there were no owner.
pub(super) fn refuse_respellings(
    rules: &ObjectRules,
    members: &Members<'_>,
    trail: Trail<'_>,
    report: &mut Report,
) {
    if rules.others == Others::Closed {
        return;
    }
    let mut given = None;
    for (key, _) in members {
        let Some(declared) = rules.respelling(key) else {
            continue;
        };
        // In a map, a key beside the declared one is just another entry.
        if rules.others == Others::Open
            || !given
                .get_or_insert_with(|| rules.given(members))
                .contains(declared)
        {
            report.problem(Trail::Key(&trail, key), || {
                format!("is not spelt as declared. Did you mean \"{declared}\"?")
            });
        }
    }
}
