//! The commonest parameters have one rule each. Which one is worked out once, so that a call need
//! not ask about all the others.

use super::node::{Node, NumberRules, Shortcut, Types};
use super::violation::{string_cost, violations};
use crate::json::{Json, Number};

impl Shortcut {
    pub(super) fn of(node: &Node) -> Self {
        if node.in_place_subschemas().next().is_some() || node.format.is_some() {
            return Self::None;
        }
        if node.types == Types::OBJECT {
            let is_plain = node.choices.is_none()
                && node
                    .object
                    .as_ref()
                    .is_some_and(|rules| rules.count.is_any());
            return if is_plain { Self::Members } else { Self::None };
        }
        if !node.types.intersects(Types::STRING) {
            let is_integer = node.types.intersects(Types::INTEGER) && node.choices.is_none();
            let rules = node.number.as_deref().filter(|_| is_integer);
            return rules.and_then(integer).unwrap_or_default();
        }
        match (&node.choices, node.string.as_deref()) {
            (None, None) => Self::AnyString,
            (Some(_), None) => Self::EnumRules,
            (None, Some(rules)) if rules.length.is_any() => Self::Pattern,
            _ => Self::None,
        }
    }
}

fn integer(rules: &NumberRules) -> Option<Shortcut> {
    if rules.above.or(rules.below).or(rules.multiple_of).is_some() {
        return None;
    }
    let (mut least, mut most) = (i128::from(i64::MIN), i128::from(i64::MAX));
    let (rust_least, rust_most) = rules.rust.unzip();
    for limit in rules.minimum.into_iter().chain(rust_least) {
        least = least.max(limit.exact()?);
    }
    for limit in rules.maximum.into_iter().chain(rust_most) {
        most = most.min(limit.exact()?);
    }
    Some(Shortcut::Integer {
        least: least.try_into().ok()?,
        most: most.try_into().ok()?,
    })
}

/// The verdict on `value` and the steps that it took, if the node's shortcut has one.
#[inline(always)]
pub(super) fn verdict(node: &Node, value: &Json<'_>) -> Option<(bool, usize)> {
    let (valid, text) = match (node.shortcut, value) {
        (Shortcut::AnyString, Json::String(_)) => (true, ""),
        (Shortcut::EnumRules, Json::String(text)) => {
            (node.choices.as_ref()?.strings.find(text).is_some(), &**text)
        }
        (Shortcut::Pattern, Json::String(text)) => (
            node.string.as_ref()?.pattern.as_ref()?.is_match(text),
            &**text,
        ),
        (Shortcut::Integer { least, most }, Json::Number(Number::Int(integer))) => {
            ((least..=most).contains(&i64::try_from(*integer).ok()?), "")
        }
        _ => return None,
    };
    // Comparing the two in debug builds makes every validation test a test of the shortcuts.
    debug_assert_eq!(
        valid,
        violations(node, value, &mut |_| std::ops::ControlFlow::Break(())).is_continue()
    );
    Some((valid, string_cost(text)))
}
