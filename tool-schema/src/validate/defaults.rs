//! Fills in defaults and normalizes numbers, so that hooks, the approver and the function see one value.

use super::node::{Additional, Node, ObjectRules, ROOT, Types};
use super::report::Report;
use super::settings::Settings;
use super::validator::Validator;
use super::walk::walk;
use crate::json::{Json, Members, Number, PathRef, member};

pub(super) fn finalize<'a>(
    validator: &mut Validator<'a>,
    value: &mut Json<'a>,
    settings: Settings,
    report: &mut Report,
) {
    let nodes = validator.nodes;
    walk(
        validator,
        ROOT,
        value,
        PathRef::Root,
        1,
        &mut |node, value, path| {
            finalize_node(nodes, node, value, path, settings, report);
        },
    );
}

#[inline]
pub(super) fn finalize_node<'a>(
    nodes: &'a [Node],
    node: &'a Node,
    value: &mut Json<'a>,
    path: PathRef<'_>,
    settings: Settings,
    report: &mut Report,
) {
    match (value, &node.object) {
        (Json::Number(number), _) => normalize_number(node, number),
        (Json::Object(members), Some(rules)) => {
            if settings.repair {
                refuse_misspelt_keys(rules, members, path, report);
            }
            for flat in &rules.flattened_enums {
                if let Some(id) = flat.tag.variant(members) {
                    members.retain(|(key, _)| !flat.belongs_to_another(&nodes[id], key));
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
fn normalize_number(node: &Node, number: &mut Number) {
    let is_rust_float = || {
        matches!(
            node.number.as_ref().and_then(|rules| rules.rust),
            Some((Number::Float(_), _))
        )
    };
    match *number {
        Number::Whole(integer) if !node.types.intersects(Types::FRACTION) => {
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
pub(super) fn refuse_misspelt_keys(
    rules: &ObjectRules,
    members: &Members<'_>,
    path: PathRef<'_>,
    report: &mut Report,
) {
    if rules.additional == Additional::Closed {
        return;
    }
    let mut given = None;
    for (key, _) in members {
        let Some(declared) = rules.intended_key(key) else {
            continue;
        };
        // In a map, a key beside the declared one is just another entry.
        if rules.additional == Additional::Open
            || !given
                .get_or_insert_with(|| rules.given(members))
                .contains(declared)
        {
            report.problem(PathRef::Key(&path, key), || {
                format!("is not spelt as declared. Did you mean \"{declared}\"?")
            });
        }
    }
}
