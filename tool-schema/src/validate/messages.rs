//! The validation messages: what was sent, what is allowed, and the nearest valid value.

use super::names::fold;
use super::node::{
    Additional, Group, Id, Node, NumberRules, ObjectRules, SizeLimits, Types, Union,
};
use super::violation::Violation;
use crate::formats::format_example;
use crate::json::{Json, Members, show};
use crate::text::{count, either, list, nearest, quote};

/// How far a description follows items and references.
const DETAIL: u8 = 3;

pub(super) fn violation(
    nodes: &[Node],
    id: Id,
    violation: Violation<'_>,
    value: &Json<'_>,
    exact: bool,
) -> String {
    let sent = show(value);
    let unit = match value {
        Json::String(_) => "character",
        Json::Array(_) => "item",
        _ => "key",
    };
    match violation {
        Violation::Kind if nodes[id].types == Types::NONE => {
            format!("{sent} is not allowed: nothing may stand here. Omit it.")
        }
        // Several values match, or the parameter is `exact`, so a suggestion would be a guess.
        Violation::Kind if respelt_choices(&nodes[id], value) > usize::from(!exact) => {
            format!(
                "{sent} is not {}. Letter case and separators change the meaning here.",
                expected(nodes, id)
            )
        }
        Violation::Kind => {
            let names = nodes[id]
                .choices
                .iter()
                .flat_map(|choices| choices.strings.iter());
            format!(
                "{sent} is not {}.{}{}",
                expected(nodes, id),
                suggestion(value, names),
                writing_tip(&nodes[id], value)
            )
        }
        Violation::Minimum(limit) => format!("{sent} is below the minimum, {limit}."),
        Violation::Maximum(limit) => format!("{sent} is above the maximum, {limit}."),
        Violation::NotAbove(limit) => format!("{sent} must be above {limit}."),
        Violation::NotBelow(limit) => format!("{sent} must be below {limit}."),
        Violation::NotMultiple(step) => format!("{sent} is not a multiple of {step}."),
        Violation::TooFew { has, least } => {
            format!("{sent} has {}; the minimum is {least}.", count(has, unit))
        }
        Violation::TooMany { has, most } => {
            format!("{sent} has {}; the maximum is {most}.", count(has, unit))
        }
        Violation::Pattern(pattern) => {
            format!("{sent} does not match the pattern {}.", pattern.source)
        }
        Violation::Repeat { first, again } => {
            format!("items [{first}] and [{again}] are equal. Give each item once.")
        }
    }
}

/// How many of the node's choices `value` is another spelling of.
fn respelt_choices(node: &Node, value: &Json<'_>) -> usize {
    let (Some(choices), Some(sent)) = (&node.choices, value.as_str().map(fold)) else {
        return 0;
    };
    choices
        .strings
        .iter()
        .filter(|name| fold(name) == sent)
        .count()
}

/// How to write the type, for a value that looks like an attempt at it.
fn writing_tip(node: &Node, value: &Json<'_>) -> &'static str {
    match (value, node.types) {
        _ if node.choices.is_some() => "",
        (Json::String(_), Types::INTEGER | Types::NUMBER) => {
            " Write plain digits, with no quotes, separators, units or leading zeros."
        }
        (Json::String(_), Types::ARRAY) => " Write a JSON list, as in [first, second].",
        (Json::Number(_) | Json::Bool(_), Types::STRING) => " Put it in double quotes.",
        _ => "",
    }
}

pub(super) fn suggestion<'n>(sent: &Json<'_>, names: impl IntoIterator<Item = &'n str>) -> String {
    let near = sent
        .as_str()
        .and_then(|sent| nearest(sent, names).first().copied());
    near.map(|name| format!(" Did you mean \"{name}\"?"))
        .unwrap_or_default()
}

pub(super) fn no_branch(nodes: &[Node], union: &Union, value: &Json<'_>) -> String {
    let choices = union
        .branches
        .iter()
        .filter_map(|id| nodes[*id].choices.as_ref());
    let suggestion = suggestion(value, choices.flat_map(|choices| choices.strings.iter()));
    format!(
        "{} is not {}.{suggestion}",
        show(value),
        branches(nodes, union, DETAIL)
    )
}

pub(super) fn missing(nodes: &[Node], rules: &ObjectRules, name: &str) -> String {
    let give = rules
        .property(name)
        .map(|id| format!(" Give {}.", expected(nodes, id)));
    format!("is required{}.{}", rules.when, give.unwrap_or_default())
}

/// For the property `name`, which the property `given` requires.
pub(super) fn missing_dependent(
    nodes: &[Node],
    rules: &ObjectRules,
    name: &str,
    given: &str,
) -> String {
    let what = rules
        .property(name)
        .map_or("it".into(), |id| expected(nodes, id));
    let given = quote(given);
    format!("is required when {given} is given. Give {what}, or omit {given}.")
}

pub(super) fn unknown_key(rules: &ObjectRules, key: &str, at_root: bool) -> String {
    let noun = if at_root { "parameter" } else { "key" };
    let mut allowed = Vec::new();
    if !rules.names.is_empty() {
        allowed.push(format!("The {noun}s are {}.", list(rules.names.iter())));
    }
    if !rules.patterns.is_empty() {
        allowed.push(format!(
            "Keys may match {}.",
            list(rules.patterns.iter().map(|(pattern, _)| &pattern.source))
        ));
    }
    if allowed.is_empty() {
        allowed.push("There are none: send {}.".into());
    }
    let suggestion = suggestion(&Json::String(key.into()), rules.names.iter());
    format!("is not a known {noun}.{suggestion} {}", allowed.join(" "))
}

pub(super) fn group(group: &Group, members: &Members<'_>) -> String {
    let how_many = if group.only_one {
        "exactly"
    } else {
        "at least"
    };
    match group.given(members).count() {
        0 => format!("give {how_many} one of these; none was given."),
        _ => format!(
            "give {how_many} one of these; you gave {}. Omit the others: a blank counts as given.",
            list(group.given(members))
        ),
    }
}

/// What a node allows, as in "an integer from 1 to 50".
pub(super) fn expected(nodes: &[Node], id: Id) -> String {
    describe(nodes, id, DETAIL)
}

fn describe(nodes: &[Node], id: Id, detail: u8) -> String {
    let node = &nodes[id];
    if let Some(choices) = &node.choices {
        let bare = |value| match (Json::as_str(value), choices.others.is_empty()) {
            (Some(text), true) if !text.is_empty() && !text.contains(',') => text.to_owned(),
            _ => show(value),
        };
        return match choices.all.as_slice() {
            [only] => show(only),
            all => format!("one of {}", list(all.iter().map(bare))),
        };
    }
    if node.types == Types::ALL {
        return match (node.unions.first(), node.all_of.first()) {
            (Some(union), _) => branches(nodes, union, detail),
            (None, Some(id)) => describe(nodes, *id, detail),
            (None, None) if node.object.is_some() => object(node),
            (None, None) => "a value".into(),
        };
    }
    let has = |types| node.types.intersects(types);
    let range = || node.number.as_deref().map(range).unwrap_or_default();
    let forms = [
        has(Types::STRING).then(|| string(node)),
        has(Types::FRACTION).then(|| format!("a number{}", range())),
        (has(Types::INTEGER) && !has(Types::FRACTION)).then(|| format!("an integer{}", range())),
        has(Types::BOOLEAN).then(|| "true or false".into()),
        has(Types::ARRAY).then(|| array(nodes, node, detail)),
        has(Types::OBJECT).then(|| object(node)),
        has(Types::NULL).then(|| "null".into()),
    ];
    either(&forms.into_iter().flatten().collect::<Vec<_>>())
}

fn branches(nodes: &[Node], union: &Union, detail: u8) -> String {
    let tagged = |id: &Id| union.tag.as_ref().is_some_and(|tag| tag.nodes.contains(id));
    let untagged = union.branches.iter().filter(|id| !tagged(id));
    let mut forms: Vec<_> = untagged
        .take(12)
        .map(|id| describe(nodes, *id, detail.min(1)))
        .collect();
    if let Some(tag) = &union.tag {
        forms.insert(
            0,
            format!(
                "an object whose {} is one of {}",
                tag.key,
                list(tag.values.iter())
            ),
        );
    }
    forms.dedup();
    forms.join(", or ")
}

fn range(rules: &NumberRules) -> String {
    if let (Some(minimum), Some(maximum)) = (rules.minimum, rules.maximum) {
        return format!(" from {minimum} to {maximum}");
    }
    let limits = [
        ("of at least", rules.minimum),
        ("above", rules.above),
        ("of at most", rules.maximum),
        ("below", rules.below),
    ];
    let limits = limits
        .into_iter()
        .filter_map(|(words, limit)| Some(format!(" {words} {}", limit?)));
    limits.collect::<Vec<_>>().join(" and")
}

fn size(SizeLimits { min, max }: SizeLimits, unit: &str) -> String {
    match (min, max) {
        (0, None) => String::new(),
        (0, Some(max)) => format!(" of at most {}", count(max, unit)),
        (min, None) => format!(" of at least {}", count(min, unit)),
        (min, Some(max)) if min == max => format!(" of {}", count(max, unit)),
        (min, Some(max)) => format!(" of {min} to {}", count(max, unit)),
    }
}

fn string(node: &Node) -> String {
    if let Some((what, example)) = node.format.as_deref().and_then(format_example) {
        return format!("{what}, such as \"{example}\"");
    }
    let Some(rules) = &node.string else {
        return "a string".into();
    };
    let pattern = rules
        .pattern
        .as_ref()
        .map(|pattern| format!(" that matches {}", pattern.source));
    format!(
        "a string{}{}",
        size(rules.length, "character"),
        pattern.unwrap_or_default()
    )
}

fn array(nodes: &[Node], node: &Node, detail: u8) -> String {
    let Some(rules) = node.array.as_ref().filter(|_| detail > 0) else {
        return "a list".into();
    };
    let inner = |id: &Id| describe(nodes, *id, detail - 1);
    let contents = match &rules.items {
        _ if !rules.prefix.is_empty() => format!(
            " ({})",
            rules
                .prefix
                .iter()
                .map(inner)
                .collect::<Vec<_>>()
                .join("; ")
        ),
        Some(id) => format!(" (each item {})", inner(id)),
        None => String::new(),
    };
    format!("a list{}{contents}", size(rules.count, "item"))
}

fn object(node: &Node) -> String {
    match node.object.as_deref() {
        Some(rules) if !rules.required.is_empty() => {
            format!("an object with {{{}}}", list(&rules.required))
        }
        Some(rules) if !rules.names.is_empty() && rules.additional == Additional::Closed => {
            format!("an object with any of {{{}}}", list(rules.names.iter()))
        }
        _ => "an object".into(),
    }
}
