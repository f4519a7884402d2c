//! The rule names that `allow(..)` accepts.

use syn::LitStr;

use crate::errors::{Errors, choices};

/// The one rule that the macro checks itself.
pub(super) const MISSING_DOCS: &str = "missing_docs";

/// `missing_docs`, then the lint's rules. A test in `tool-review` keeps these equal to its own.
const RULES: &[&str] = &[
    MISSING_DOCS,
    "missing_description",
    "thin_description",
    "long_description",
    "no_when_to_use",
    "no_returns",
    "no_limit",
    "no_empty_case",
    "generic_name",
    "abbreviated_name",
    "not_verb_noun",
    "undescribed_parameter",
    "vague_parameter",
    "free_text_instruction",
    "choices_without_enum",
    "unstated_default",
    "too_many_parameters",
    "write_switch",
    "model_chosen_tenant",
    "missing_hints",
    "contrary_hints",
    "unconfirmed_destructive",
    "duplicate_name",
    "near_duplicate",
    "no_prefixes",
    "absent_tool",
    "malformed_keyword",
    "refused_schema",
    "weakened_schema",
    "token_budget",
];

pub(super) fn check(rule: &LitStr, errors: &mut Errors) {
    let name = rule.value();
    if !RULES.contains(&name.as_str()) {
        let choices = choices(&name, "rules", RULES);
        errors.at(rule, format!("there is no rule `{name}`; {choices}"));
    }
}
