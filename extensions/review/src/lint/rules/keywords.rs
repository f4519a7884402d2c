//! The rule about keywords whose values JSON Schema, in draft-07 or 2020-12, does not allow.

use std::collections::{HashSet, VecDeque};

use serde_json::Value;
use tool_schema::raw::{self, Place};
use tool_schema::text::truncate;

use crate::lint::parsed::{Tool, ToolSet};
use crate::lint::rule::{Diagnostic, diagnostic, joined};

/// The most faults that a finding names.
const NAMED: usize = 10;
const HINTS: [&str; 4] = [
    "readOnlyHint",
    "destructiveHint",
    "idempotentHint",
    "openWorldHint",
];
const TYPES: [&str; 7] = [
    "string", "number", "integer", "boolean", "array", "object", "null",
];

pub(super) fn malformed(tool: &Tool<'_>, _: &ToolSet<'_>) -> Option<Diagnostic> {
    let tool = tool.declaration;
    let mut faults = Vec::new();
    let mut report = |path: &str, keyword: &str, value: &Value, wanted: &str| {
        let value = truncate(&value.to_string(), 40);
        faults.push(format!(
            "`{path}.{keyword}` is {value}, and must be {wanted}"
        ));
    };
    for (hint, value) in tool.annotations().into_iter().flatten() {
        if HINTS.contains(&hint.as_str()) && !value.is_boolean() && !value.is_null() {
            report("annotations", hint, value, "true or false");
        }
    }
    let mut pending = VecDeque::from([("inputSchema".to_owned(), tool.input_schema())]);
    pending.extend((tool.output_schema()).map(|schema| ("outputSchema".to_owned(), schema)));
    while let Some((path, schema)) = pending.pop_front() {
        let Some(keywords) = schema.as_object() else {
            continue;
        };
        for (keyword, value) in keywords {
            if let Some(wanted) = unmet(keyword, value) {
                report(&path, keyword, value, wanted);
            }
        }
        for (keyword, place, inner) in raw::subschemas(keywords) {
            let step = match place {
                Place::Only => keyword.to_owned(),
                Place::Index(at) => format!("{keyword}[{at}]"),
                Place::Name(name) => format!("{keyword}.{}", truncate(name, 80)),
            };
            match (keyword, place) {
                _ if is_schema(inner) => pending.push_back((format!("{path}.{step}"), inner)),
                ("dependencies", _) if is_names(inner) => {}
                (_, Place::Only) => {}
                _ => report(&path, &step, inner, "a schema"),
            }
        }
    }
    let mut message = joined(faults.iter().take(NAMED), "; ")?;
    if faults.len() > NAMED {
        message += &format!("; and {} more", faults.len() - NAMED);
    }
    Some(diagnostic(
        message,
        r#"Write each as JSON Schema asks, as in `"required": ["email"]` on the object, `"maximum": 50` or `"items": {"type": "string"}`."#,
    ))
}

/// What the keyword's value must be, if it is not. The members of a list or a map of schemas are
/// judged apart, so that each is named.
fn unmet(keyword: &str, value: &Value) -> Option<&'static str> {
    let is_list = value.as_array().is_some_and(|items| !items.is_empty());
    let is_type = |name: &str| TYPES.contains(&name);
    let (is_met, wanted) = match keyword {
        "type" => (
            value.as_str().is_some_and(is_type)
                || (is_list && is_names(value) && raw::strings(Some(value)).all(is_type)),
            "string, number, integer, boolean, array, object or null, or a list of those",
        ),
        "required" => (is_names(value), "a list of names, each given once"),
        "dependentRequired" => (
            value
                .as_object()
                .is_some_and(|it| it.values().all(is_names)),
            "an object of lists of names",
        ),
        "minimum" | "maximum" | "exclusiveMinimum" | "exclusiveMaximum" => {
            (value.is_number(), "a number")
        }
        "multipleOf" => (
            value.as_f64().is_some_and(|step| step > 0.0),
            "a number above zero",
        ),
        "minLength" | "maxLength" | "minItems" | "maxItems" | "minProperties" | "maxProperties"
        | "minContains" | "maxContains" => (
            (value.as_f64()).is_some_and(|count| count >= 0.0 && count.fract() == 0.0),
            "a whole number, zero or more",
        ),
        "uniqueItems" | "deprecated" | "readOnly" | "writeOnly" => {
            (value.is_boolean(), "true or false")
        }
        "title" | "description" | "pattern" | "format" | "contentEncoding" | "contentMediaType"
        | "$ref" | "$id" | "$schema" | "$anchor" | "$comment" => (value.is_string(), "a string"),
        "enum" | "examples" => (value.is_array(), "a list"),
        "properties" | "patternProperties" | "dependentSchemas" | "dependencies" | "$defs"
        | "definitions" => (value.is_object(), "an object"),
        "allOf" | "anyOf" | "oneOf" | "prefixItems" => (is_list, "a list of one or more schemas"),
        "items" => (is_schema(value) || is_list, "a schema"),
        "not"
        | "if"
        | "then"
        | "else"
        | "contains"
        | "additionalItems"
        | "unevaluatedItems"
        | "additionalProperties"
        | "unevaluatedProperties"
        | "propertyNames"
        | "contentSchema" => (is_schema(value), "a schema"),
        _ => return None,
    };
    (!is_met).then_some(wanted)
}

fn is_schema(value: &Value) -> bool {
    value.is_object() || value.is_boolean()
}

fn is_names(value: &Value) -> bool {
    let distinct: HashSet<_> = raw::strings(Some(value)).collect();
    (value.as_array()).is_some_and(|names| names.len() == distinct.len())
}
