//! Each API's schema dialect, as a list of steps.

use serde_json::Value;

use super::{Step, budget, keywords, objects, proto, references, seal, tidy, unions};
use crate::names::Alphabet;

pub(crate) const MCP: &[Step] = &[tidy::plain, tidy::object_root];

pub(crate) const OPENAI: &[Step] = &[
    tidy::plain,
    references::inline,
    unions::root,
    tidy::complete,
];

pub(crate) const OPENAI_STRICT: &[Step] = &[
    tidy::plain,
    references::inline,
    unions::root,
    unions::any_of,
    objects::maps_as_pairs,
    unions::tuples,
    objects::typed,
    objects::close,
    |tool| keywords::keep(tool, openai_strict),
    objects::require_all,
    seal,
    budget::openai,
];

pub(crate) const ANTHROPIC: &[Step] = &[
    tidy::plain,
    references::inline,
    unions::root,
    |tool| objects::rename(tool, CLAUDE),
    seal,
];

pub(crate) const ANTHROPIC_STRICT: &[Step] = &[
    tidy::plain,
    references::inline,
    references::refuse,
    unions::root,
    unions::any_of,
    objects::maps_as_pairs,
    unions::tuples,
    objects::typed,
    objects::close,
    objects::required_first,
    |tool| keywords::keep(tool, anthropic_strict),
    |tool| objects::rename(tool, CLAUDE),
    seal,
    budget::anthropic,
];

/// Gemini's `parameters`, whose every key is known from its protocol buffer.
pub(crate) const GEMINI_PROTO: &[Step] = &[
    tidy::plain,
    references::inline,
    references::refuse,
    unions::root,
    unions::any_of,
    objects::maps_as_pairs,
    unions::tuples,
    objects::typed,
    |tool| objects::rename(tool, IDENTIFIER),
    seal,
    |tool| keywords::keep(tool, gemini_proto),
    proto::spell,
];

/// Gemini's `parametersJsonSchema`.
pub(crate) const GEMINI_JSON: &[Step] = &[
    tidy::plain,
    references::inline,
    unions::root,
    references::unroll,
    unions::any_of,
    tidy::complete,
    |tool| keywords::keep(tool, gemini_json),
];

pub(crate) const BEDROCK: &[Step] = &[
    tidy::plain,
    references::inline,
    unions::root,
    |tool| objects::rename(tool, CLAUDE),
    seal,
    references::unroll,
    keywords::bare_root,
];

pub(crate) const OLLAMA: &[Step] = &[
    tidy::plain,
    references::inline,
    unions::root,
    references::unroll,
    unions::any_of,
    unions::tuples,
    |tool| keywords::keep(tool, |key, _| is_structure(key) || key == "enum"),
    seal,
];

const CLAUDE: Alphabet = Alphabet {
    punctuation: ".-",
    digit_first: true,
};
const IDENTIFIER: Alphabet = Alphabet {
    punctuation: "",
    digit_first: false,
};

const STRICT_FORMATS: [&str; 9] = [
    "date-time",
    "time",
    "date",
    "duration",
    "email",
    "hostname",
    "ipv4",
    "ipv6",
    "uuid",
];

fn is_structure(key: &str) -> bool {
    matches!(
        key,
        "type" | "description" | "properties" | "required" | "items" | "anyOf"
    )
}

fn is_scalar(value: &Value) -> bool {
    !value.is_array() && !value.is_object()
}

fn all(values: &Value, test: fn(&Value) -> bool) -> bool {
    values
        .as_array()
        .is_some_and(|values| values.iter().all(test))
}

/// A pattern with no lookaround, back reference or word boundary, which a grammar can follow.
fn is_regular(pattern: &Value) -> bool {
    pattern.as_str().is_some_and(|pattern| {
        let mut escapes = pattern.split('\\').skip(1);
        !pattern.replace("(?:", "").contains("(?")
            && !escapes.any(|rest| {
                rest.starts_with(|c| matches!(c, 'b' | 'B' | 'k' | 'p' | 'P' | '1'..='9'))
            })
    })
}

fn both_strict(key: &str, value: &Value) -> bool {
    match key {
        "additionalProperties" => true,
        "enum" => all(value, is_scalar),
        "default" => is_scalar(value) && !value.is_null(),
        "format" => STRICT_FORMATS.iter().any(|format| value == format),
        "pattern" => is_regular(value),
        _ => is_structure(key),
    }
}

fn openai_strict(key: &str, value: &Value) -> bool {
    both_strict(key, value)
        || matches!(
            key,
            "$ref" | "$defs" | "minItems" | "maxItems" | "multipleOf"
        )
        || matches!(
            key,
            "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum"
        )
}

fn anthropic_strict(key: &str, value: &Value) -> bool {
    both_strict(key, value)
        || (key == "format" && value == "uri")
        || (key == "minItems" && value.as_u64().is_some_and(|least| least <= 1))
}

fn both_gemini(key: &str, value: &Value) -> bool {
    match key {
        "format" | "minimum" | "maximum" => true,
        "minItems" | "maxItems" => value.is_i64(),
        _ => is_structure(key),
    }
}

fn is_word(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.is_empty())
}

fn gemini_proto(key: &str, value: &Value) -> bool {
    match key {
        "enum" => all(value, is_word),
        "default" => is_scalar(value) && !value.is_null(),
        "minLength" | "maxLength" => value.is_i64(),
        _ => key == "pattern" || both_gemini(key, value),
    }
}

fn gemini_json(key: &str, value: &Value) -> bool {
    match key {
        "enum" => all(value, |value| is_word(value) || value.is_number()),
        _ => matches!(key, "additionalProperties" | "prefixItems") || both_gemini(key, value),
    }
}
