//! The rules that one node puts on one value, without looking inside it. Validation and the messages both
//! come from here, so they cannot disagree.

use std::cmp::Ordering;
use std::collections::HashMap;
use std::ops::ControlFlow::{self, Continue};

use super::node::{Node, NumberRules, SizeLimits, Types};
use super::pattern::Pattern;
use super::placeholder::format_refuses;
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
pub(super) fn violations<'n>(
    node: &'n Node,
    value: &Json<'_>,
    found: &mut impl FnMut(Violation<'n>) -> ControlFlow<()>,
) -> ControlFlow<()> {
    if !node.types.intersects(Types::of(value))
        || !is_in_enum(node, value)
        || format_refuses(node, value)
        || node
            .precheck
            .zip(value.as_str())
            .is_some_and(|(fits, text)| !text.is_empty() && !fits(text))
    {
        return found(Violation::Kind);
    }
    let mut report = |violation: Option<Violation<'n>>| violation.map_or(Continue(()), &mut *found);
    if let (Json::Number(number), Some(rules)) = (value, &node.number) {
        report(range_violation(rules, *number))?;
        let step = rules
            .multiple_of
            .filter(|step| !number.is_multiple_of(*step));
        report(step.map(Violation::NotMultiple))?;
    }
    if let (Json::String(text), Some(rules)) = (value, &node.string) {
        if !rules.length.is_any() {
            report(count_violation(rules.length, text.chars().count()))?;
        }
        let unmatched = rules
            .pattern
            .as_ref()
            .filter(|pattern| !pattern.is_match(text));
        report(unmatched.map(Violation::Pattern))?;
    }
    if let (Json::Array(items), Some(rules)) = (value, &node.array) {
        report(count_violation(rules.count, items.len()))?;
        report(rules.unique.then(|| repeat(items)).flatten())?;
    }
    if let (Json::Object(members), Some(rules)) = (value, &node.object) {
        report(count_violation(rules.count, members.len()))?;
    }
    Continue(())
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

/// The declared limits come first, so that the message names one that the model was told.
fn range_violation<'n>(rules: &NumberRules, number: Number) -> Option<Violation<'n>> {
    let broken = |limit: Option<Number>, breaks: fn(Ordering) -> bool| {
        limit.filter(|limit| breaks(number.compare(*limit)))
    };
    let (rust_minimum, rust_maximum) = rules.rust.unzip();
    (broken(rules.minimum, Ordering::is_lt).map(Violation::Minimum))
        .or_else(|| broken(rules.maximum, Ordering::is_gt).map(Violation::Maximum))
        .or_else(|| broken(rules.above, Ordering::is_le).map(Violation::NotAbove))
        .or_else(|| broken(rules.below, Ordering::is_ge).map(Violation::NotBelow))
        .or_else(|| broken(rust_minimum, Ordering::is_lt).map(Violation::Minimum))
        .or_else(|| broken(rust_maximum, Ordering::is_gt).map(Violation::Maximum))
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
