//! Bounds the work of asking the `jsonschema` crate what is wrong with a value.
//!
//! Its verdicts are memoized, but its error for a union holds each branch's errors, each with a copy
//! of the value. In a recursive schema that doubles at each level, and it cannot be interrupted.

use serde_json::Value;

use crate::json::Json;
use crate::raw::{self, Place};
use crate::references::DYNAMIC;

/// Steps that even the smallest call may take, and those for each unit of a call's weight.
const BASE_BUDGET: usize = 500_000;
const STEPS_PER_WEIGHT: usize = 8;

/// How many schemas may be open at once, which protects the stack.
const MAX_OPEN: usize = 400;

/// Whether the errors of `value` can be listed within the budget. The references in `root` are pointers.
pub(super) fn is_affordable(root: &Value, value: &Json<'_>) -> bool {
    let mut estimate = Estimate {
        root,
        dynamic_targets: Vec::new(),
        budget: BASE_BUDGET + STEPS_PER_WEIGHT * value.weight(),
    };
    estimate.find_dynamic_targets(root);
    estimate.visit(root, value, false, 0).is_some()
}

struct Estimate<'s> {
    root: &'s Value,
    dynamic_targets: Vec<&'s Value>,
    budget: usize,
}

impl<'s> Estimate<'s> {
    fn find_dynamic_targets(&mut self, schema: &'s Value) {
        if schema
            .get("$dynamicAnchor")
            .or(schema.get("$recursiveAnchor"))
            .is_some()
        {
            self.dynamic_targets.push(schema);
        }
        for (_, _, inner) in schema.as_object().map(raw::subschemas).unwrap_or_default() {
            self.find_dynamic_targets(inner);
        }
    }

    /// Goes everywhere that an error may be made. Gives `None` once the budget is spent.
    fn visit(
        &mut self,
        schema: &'s Value,
        value: &Json<'_>,
        in_union: bool,
        open: usize,
    ) -> Option<()> {
        let steps = if in_union { value.weight() } else { 1 };
        self.budget = self.budget.checked_sub(steps).filter(|_| open < MAX_OPEN)?;
        let Some(keywords) = schema.as_object() else {
            return Some(());
        };
        let mut targets = Vec::from_iter(raw::target(self.root, schema));
        for reference in DYNAMIC
            .iter()
            .filter_map(|keyword| schema[keyword].as_str())
        {
            let first = raw::resolve(self.root, reference);
            let others = self.dynamic_targets.iter().copied();
            targets.extend(
                others.filter(|other| first.is_none_or(|first| !std::ptr::eq(first, *other))),
            );
            targets.extend(first);
        }
        for target in targets {
            self.visit(target, value, in_union, open + 1)?;
        }
        for (keyword, place, inner) in raw::subschemas(keywords) {
            let in_union = in_union || matches!(keyword, "anyOf" | "oneOf");
            let mut visit = |value: &Json<'_>| self.visit(inner, value, in_union, open + 1);
            match (keyword, place, value) {
                ("allOf" | "anyOf" | "oneOf" | "then" | "else", ..) => visit(value),
                ("dependentSchemas" | "dependencies", Place::Name(key), _)
                    if value.get(key).is_some() =>
                {
                    visit(value)
                }
                ("properties", Place::Name(key), _) => value.get(key).map_or(Some(()), visit),
                ("prefixItems" | "items", Place::Index(index), Json::Array(items)) => {
                    items.get(index).map_or(Some(()), visit)
                }
                ("items" | "additionalItems" | "unevaluatedItems", _, Json::Array(items)) => {
                    items.iter().try_for_each(visit)
                }
                (
                    "patternProperties" | "additionalProperties" | "unevaluatedProperties",
                    _,
                    Json::Object(members),
                ) => members.iter().try_for_each(|(_, member)| visit(member)),
                ("propertyNames", _, Json::Object(members)) => members
                    .iter()
                    .try_for_each(|(key, _)| visit(&Json::String((&**key).into()))),
                _ => Some(()),
            }?;
        }
        Some(())
    }
}
