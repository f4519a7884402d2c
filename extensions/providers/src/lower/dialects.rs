//! Each API's schema dialect, as a list of steps.

use serde_json::Value;

use super::patterns::ecma;
use super::patterns::grammar::{MAX_COUNT, anchored};
use super::{
    Lowering, Step, Unsupported, budget, grammar, keywords, normalize, objects, patterns, proto,
    references, save_marks, unions,
};
use crate::names::Charset;

pub(crate) const MCP: &[Step] = &[
    normalize::basic,
    normalize::object_root,
    normalize::fill_items,
];

pub(crate) const OPENAI: &[Step] = &[
    plain_root,
    |tool| patterns::translate(tool, ecma::portable),
    normalize::fill_missing,
];

pub(crate) const OPENAI_STRICT: &[Step] = &[
    normalize::basic,
    references::inline,
    strict_shapes,
    objects::close,
    objects::null_default_as_omitted,
    |tool| keywords::retain(tool, openai_strict),
    |tool| patterns::translate(tool, ecma::regular),
    objects::require_all,
    save_marks,
    budget::openai,
];

pub(crate) const ANTHROPIC: &[Step] = &[
    plain_root,
    |tool| objects::rename(tool, CLAUDE),
    save_marks,
    |tool| patterns::translate(tool, ecma::full),
];

pub(crate) const ANTHROPIC_STRICT: &[Step] = &[
    normalize::basic,
    references::inline,
    references::refuse_recursive,
    strict_shapes,
    objects::close,
    objects::required_first,
    |tool| keywords::retain(tool, anthropic_strict),
    |tool| patterns::translate(tool, ecma::regular),
    |tool| objects::rename(tool, CLAUDE),
    save_marks,
    budget::anthropic,
];

/// Gemini's `parameters`, whose every key is known from its protocol buffer.
pub(crate) const GEMINI_PROTO: &[Step] = &[
    normalize::basic,
    references::inline,
    references::refuse_recursive,
    strict_shapes,
    |tool| objects::rename(tool, IDENTIFIER),
    save_marks,
    |tool| keywords::retain(tool, gemini_proto),
    |tool| patterns::translate(tool, ecma::portable),
    proto::convert,
];

/// Gemini's `parametersJsonSchema`.
pub(crate) const GEMINI_JSON: &[Step] = &[
    plain_root,
    references::unroll,
    unions::to_any_of,
    normalize::fill_missing,
    |tool| keywords::retain(tool, gemini_json),
];

pub(crate) const BEDROCK: &[Step] = &[
    plain_root,
    |tool| objects::rename(tool, CLAUDE),
    save_marks,
    references::unroll,
    |tool| patterns::translate(tool, ecma::full),
    keywords::bare_root,
];

pub(crate) const OLLAMA: &[Step] = &[
    plain_root,
    references::unroll,
    unions::to_any_of,
    unions::tuples_as_lists,
    |tool| keywords::retain(tool, |key, _| is_structure(key) || key == "enum"),
    save_marks,
];

pub(crate) const LLAMA_CPP: &[Step] = &[
    plain_root,
    references::unroll,
    unions::to_any_of,
    unions::tuples_as_lists,
    grammar::allow_keys,
    |tool| keywords::retain(tool, llama_cpp),
    |tool| patterns::translate(tool, anchored),
    |tool| grammar::rename(tool, CLAUDE),
    grammar::describe_crossed_counts,
    grammar::describe_empty,
    save_marks,
];

/// The steps that the plain dialects share, after which the root is one object.
fn plain_root(tool: &mut Lowering) -> Result<(), Unsupported> {
    normalize::basic(tool)?;
    references::inline(tool)?;
    unions::flatten_root(tool)
}

/// The steps that all strict dialects share, after which every value has an explicit type.
fn strict_shapes(tool: &mut Lowering) -> Result<(), Unsupported> {
    unions::flatten_root(tool)?;
    unions::to_any_of(tool)?;
    objects::maps_as_pairs(tool)?;
    unions::tuples_as_lists(tool)?;
    objects::require_types(tool)
}

const CLAUDE: Charset = Charset {
    punctuation: ".-",
    digit_first: true,
};
const IDENTIFIER: Charset = Charset {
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

fn common_strict(key: &str, value: &Value) -> bool {
    match key {
        "additionalProperties" | "pattern" => true,
        "enum" => all(value, is_scalar),
        "default" => is_scalar(value) && !value.is_null(),
        "format" => STRICT_FORMATS.iter().any(|format| value == format),
        _ => is_structure(key),
    }
}

fn openai_strict(key: &str, value: &Value) -> bool {
    match key {
        "$ref" | "$defs" | "minItems" | "maxItems" | "multipleOf" => true,
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => true,
        _ => common_strict(key, value),
    }
}

fn anthropic_strict(key: &str, value: &Value) -> bool {
    common_strict(key, value)
        || (key == "format" && value == "uri")
        || (key == "minItems" && value.as_u64().is_some_and(|least| least <= 1))
}

fn common_gemini(key: &str, value: &Value) -> bool {
    match key {
        "format" | "minimum" | "maximum" => true,
        "minItems" | "maxItems" => value.is_i64(),
        _ => is_structure(key),
    }
}

fn is_nonempty_string(value: &Value) -> bool {
    value.as_str().is_some_and(|text| !text.is_empty())
}

fn gemini_proto(key: &str, value: &Value) -> bool {
    match key {
        "enum" => all(value, is_nonempty_string),
        "default" => is_scalar(value) && !value.is_null(),
        "minLength" | "maxLength" => value.is_i64(),
        _ => key == "pattern" || common_gemini(key, value),
    }
}

fn gemini_json(key: &str, value: &Value) -> bool {
    match key {
        "enum" => all(value, |value| {
            is_nonempty_string(value) || value.is_number()
        }),
        _ => matches!(key, "additionalProperties" | "prefixItems") || common_gemini(key, value),
    }
}

fn llama_cpp(key: &str, value: &Value) -> bool {
    let is_one_of = |names: &[&str]| names.iter().any(|name| value == name);
    match key {
        "additionalProperties" | "pattern" => true,
        "type" => is_one_of(&[
            "string", "integer", "number", "boolean", "array", "object", "null",
        ]),
        "anyOf" => value.get(0).is_some(),
        // A `$ref` key is followed even in data.
        "enum" => all(value, is_scalar),
        "default" => is_scalar(value),
        "format" => is_one_of(&["date", "date-time", "uuid"]),
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => grammar::is_bound(value),
        "minLength" | "maxLength" | "minItems" | "maxItems" => value
            .as_u64()
            .is_some_and(|count| count <= MAX_COUNT.into()),
        _ => is_structure(key),
    }
}
