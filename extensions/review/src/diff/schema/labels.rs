//! What a person would call a branch of a union: its values, its tag or its type.

use serde_json::Value;

use super::Comparer;
use crate::diff::change::{short, short_list};
use crate::diff::values::{choices, keys, required, type_label, types};

pub(super) struct Label<'a> {
    pub(super) text: String,
    pub(super) tag: Option<Tag<'a>>,
}

/// The part of a branch that names it. Two branches that differ in that part are two variants.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Tag<'a> {
    /// Its one value.
    Constant,
    /// The one value of this property.
    Property(&'a str),
    /// The name of its one property.
    OnlyKey,
}

impl<'a> Comparer<'a> {
    pub(super) fn label(&self, side: usize, branch: &'a Value) -> Label<'a> {
        let branch = self.resolved(side, branch);
        // 1 and 1.0 are written differently, and are one value.
        let is_exact = |values: &[Value]| matches!(values, [only] if !only.is_f64());
        if let Some(values) = choices(branch) {
            return Label {
                text: short_list(values, " or "),
                tag: is_exact(values).then_some(Tag::Constant),
            };
        }
        for name in required(branch) {
            let property = self.resolved(side, &branch["properties"][name]);
            if let Some(values @ [only]) = choices(property) {
                return Label {
                    text: format!("an object whose `{name}` is {}", short(only)),
                    tag: is_exact(values).then_some(Tag::Property(name)),
                };
            }
        }
        let (text, tag) = match Vec::from_iter(keys(&branch["properties"]).take(2))[..] {
            [only] => (format!("an object with `{only}`"), Some(Tag::OnlyKey)),
            _ => (format!("of type {}", type_label(&types(branch))), None),
        };
        Label { text, tag }
    }
}
