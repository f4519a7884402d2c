//! The rules that one node puts on one value, without looking inside it. Validation and the messages both
//! come from here, so they cannot disagree.

use std::collections::HashMap;
use std::ops::ControlFlow::{self, Continue};

use super::node::{Node, NumberRules, SizeLimits, Types};
use super::pattern::Pattern;
use crate::json::{Json, Number};

#[derive(Debug, Clone, Copy)]
pub(super) enum Violation<'n> {
    /// The wrong type, or not one of the choices.
    Kind,
    Minimum(Number),
    Maximum(Number),
    NotAbove(Number),
    NotBelow(Number),
    NotMultiple(Number),
    TooFew {
        has: usize,
        least: usize,
    },
    TooMany {
        has: usize,
        most: usize,
    },
    Pattern(&'n Pattern),
    Repeat {
        first: usize,
        again: usize,
    },
}

/// Passes each violation to `found`, which decides whether to go on.
#[inline]
pub(super) fn violations<'n>(
    node: &'n Node,
    value: &Json<'_>,
    found: &mut impl FnMut(Violation<'n>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if !node.types.intersects(Types::of(value))
        || !is_in_enum(node, value)
        || (node.refuses_blank && is_blank(value))
        || node
            .precheck
            .zip(value.as_str())
            .is_some_and(|(fits, text)| !text.is_empty() && !fits(text))
    {
        return found(Violation::Kind);
    }
    match (value, node) {
        (
            Json::Number(number),
            Node {
                number: Some(rules),
                ..
            },
        ) => number_violations(rules, *number, found)?,
        (
            Json::String(text),
            Node {
                string: Some(rules),
                ..
            },
        ) => {
            if !rules.length.is_any() {
                count_violation(rules.length, text.chars().count())
                    .map_or(Continue(()), &mut *found)?;
            }
            if let Some(pattern) = rules
                .pattern
                .as_ref()
                .filter(|pattern| !pattern.is_match(text))
            {
                found(Violation::Pattern(pattern))?;
            }
        }
        (
            Json::Array(items),
            Node {
                array: Some(rules), ..
            },
        ) => {
            count_violation(rules.count, items.len()).map_or(Continue(()), &mut *found)?;
            if rules.unique {
                repeat(items).map_or(Continue(()), found)?;
            }
        }
        (
            Json::Object(members),
            Node {
                object: Some(rules),
                ..
            },
        ) => {
            count_violation(rules.count, members.len()).map_or(Continue(()), found)?;
        }
        _ => {}
    }
    Continue(())
}

pub(super) fn is_blank(value: &Json<'_>) -> bool {
    matches!(value.as_str(), Some("" | "null"))
}

pub(super) fn is_in_enum(node: &Node, value: &Json<'_>) -> bool {
    node.choices.as_ref().is_none_or(|choices| match value {
        Json::String(text) => choices.strings.find(text).is_some(),
        _ => {
            let others: &std::collections::HashSet<Json<'_>> = &choices.others;
            others.contains(value)
        }
    })
}

fn number_violations<'n>(
    rules: &NumberRules,
    number: Number,
    found: &mut impl FnMut(Violation<'n>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    let broken = |limit: Option<Number>, breaks: fn(std::cmp::Ordering) -> bool| {
        limit.filter(|limit| breaks(number.compare(*limit)))
    };
    let range = (broken(rules.minimum, |order| order.is_lt()).map(Violation::Minimum))
        .or_else(|| broken(rules.maximum, |order| order.is_gt()).map(Violation::Maximum))
        .or_else(|| broken(rules.above, |order| order.is_le()).map(Violation::NotAbove))
        .or_else(|| broken(rules.below, |order| order.is_ge()).map(Violation::NotBelow))
        .or_else(|| {
            broken(rules.rust.map(|range| range.0), |order| order.is_lt()).map(Violation::Minimum)
        })
        .or_else(|| {
            broken(rules.rust.map(|range| range.1), |order| order.is_gt()).map(Violation::Maximum)
        });
    range.map_or(Continue(()), &mut *found)?;
    match rules.multiple_of {
        Some(step) if !number.is_multiple_of(step) => found(Violation::NotMultiple(step)),
        _ => Continue(()),
    }
}

fn count_violation<'n>(count: SizeLimits, has: usize) -> Option<Violation<'n>> {
    match count.max {
        _ if has < count.min => Some(Violation::TooFew {
            has,
            least: count.min,
        }),
        Some(most) if has > most => Some(Violation::TooMany { has, most }),
        _ => None,
    }
}

fn repeat<'n>(items: &[Json<'_>]) -> Option<Violation<'n>> {
    if items.len() < 2 {
        return None;
    }
    let mut seen = HashMap::with_capacity(items.len());
    items.iter().enumerate().find_map(|(again, item)| {
        Some(Violation::Repeat {
            first: seen.insert(item, again)?,
            again,
        })
    })
}

pub(super) fn string_cost(text: &str) -> usize {
    1 + text.len() / 16
}
