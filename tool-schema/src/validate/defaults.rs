//! Fills in defaults and normalizes numbers, so that hooks, the approver and the function see one value.

use std::collections::HashMap;

use super::node::{Additional, Node, ObjectRules, ROOT, Types};
use super::report::Report;
use super::settings::Settings;
use super::validator::Validator;
use super::walk::walk;
use crate::formats::{canonical, format_example, may_parse, precheck_for};
use crate::json::{Json, Members, Number, PathRef, member};
use crate::text::quote;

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
            if let Some(format) = rules.key_format {
                check_keys(rules, format, members, path, report);
            }
            fill(members, &rules.defaults);
        }
        _ => {}
    }
}

pub(super) fn fill<'a>(
    members: &mut Members<'a>,
    defaults: impl IntoIterator<Item = &'a (String, Json<'static>)>,
) {
    for (name, default) in defaults {
        if member(members, name).is_none() {
            members.push((name.into(), default.clone()));
        }
    }
}

/// A map keeps one entry for two keys that read as one, and its parser may be as lenient as a value's.
fn check_keys(
    rules: &ObjectRules,
    format: &str,
    members: &Members<'_>,
    path: PathRef<'_>,
    report: &mut Report,
) {
    let keys = members
        .iter()
        .map(|(key, _)| key)
        .filter(|key| !rules.declares(key));
    if rules.is_untagged_map && !keys.clone().all(|key| may_parse(format, key)) {
        return;
    }
    let mut seen = HashMap::new();
    for key in keys {
        let here = PathRef::Key(&path, key);
        if let Some((what, example)) = format_example(format)
            && precheck_for(format).is_some_and(|fits| !fits(key))
        {
            report.problem(here, || {
                format!(
                    "the key {} is not {what}, such as \"{example}\".",
                    quote(key)
                )
            });
        } else if let Some(first) = canonical(format, key).and_then(|same| seen.insert(same, key)) {
            report.problem(here, || {
                format!("is the same key as {}. Give it once.", quote(first))
            });
        }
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
