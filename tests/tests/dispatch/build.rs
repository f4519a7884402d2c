//! What a programmer wrote is checked when the registry is built.

use serde_json::json;
use tool_runtime::{Registry, Tools, tool, tools};

use crate::support::echo;

const TOO_MANY: u32 = 99;

/// Has a default outside its range.
#[tool(allow(missing_docs))]
fn bad_default(#[arg(default = TOO_MANY, range = 1..=50)] limit: u32) -> u32 {
    limit
}

/// Has a parameter whose example breaks its pattern.
#[tool(allow(missing_docs))]
fn bad_value(#[arg(example = "17", pattern = "^ORD-")] order: String) -> String {
    order
}

/// Has an example that would need repair.
#[tool(allow(missing_docs), example = r#"{"limit": "5"}"#)]
fn sloppy_example(limit: u32) -> u32 {
    limit
}

/// Has an example that only the type can refuse.
#[tool(allow(missing_docs), example = r#"{"day": "2023-02-29"}"#)]
fn impossible_example(day: chrono::NaiveDate) -> String {
    day.to_string()
}

#[test]
fn a_bad_default_or_example_names_the_tool_and_the_fault() {
    let cases: [(Tools, _, _); 4] = [
        (
            tools![bad_default],
            "bad_default",
            "limit: 99 is above the maximum, 50.",
        ),
        (
            tools![bad_value],
            "bad_value",
            r#"order: "17" does not match the pattern ^ORD-."#,
        ),
        (
            tools![sloppy_example],
            "sloppy_example",
            r#"limit: "5" is not an integer"#,
        ),
        (
            tools![impossible_example],
            "impossible_example",
            r#"day: "2023-02-29" is not a date"#,
        ),
    ];
    for (tools, name, fault) in cases {
        let error = Registry::new(tools).unwrap_err();
        assert_eq!(error.tool(), Some(name));
        assert!(error.to_string().contains(fault), "{error}");
    }
}

/// This also fails if some crate of the workspace turns the feature on for the others.
#[test]
#[cfg(not(feature = "foreign-schemas"))]
fn a_rule_that_would_go_unenforced_is_refused_by_name_with_the_feature_that_enforces_it() {
    for (schema, named) in [
        (json!({"if": true}), "`if`"),
        (json!({"items": {"contains": true}}), "`contains`"),
        (json!({"$defs": {"unused": {"$anchor": "a"}}}), "`$anchor`"),
        (json!({"$id": "inner"}), "`$id`"),
        (json!({"$ref": "other.json"}), "is remote or an anchor"),
        (json!({"$schema": "urn:custom"}), "`$schema`"),
        (json!({"pattern": "(?=a)"}), "the pattern `(?=a)`"),
        (
            json!({"patternProperties": {"(?!a)": true}}),
            "the pattern `(?!a)`",
        ),
    ] {
        let error = echo(json!({"type": "object", "properties": {"v": schema}}), true).unwrap_err();
        let error = error.to_string();
        assert!(
            error.contains(named) && error.contains("`foreign-schemas`"),
            "{error}"
        );
    }
}

#[test]
fn a_malformed_schema_is_refused_and_no_feature_is_offered() {
    for (schema, named) in [
        (json!({"$ref": "#/nowhere"}), "points at nothing"),
        (json!({"$ref": "#/properties/v"}), "leads back to itself"),
        (
            json!({"dependencies": {"a": {"$ref": "#/properties/v"}}}),
            "leads back to itself",
        ),
        (json!({"minimum": "1"}), "`minimum` must be a number"),
        (
            json!({"dependentRequired": {"a": "b"}}),
            "`dependentRequired.a` must be a list of names",
        ),
        (
            json!({"dependencies": ["a"]}),
            "`dependencies` must be an object",
        ),
        (json!({"propertyNames": "a"}), "stands where a schema must"),
        (json!({"items": [1]}), "stands where a schema must"),
        (
            json!({"items": [{}], "prefixItems": [{}]}),
            "`items` must be one schema",
        ),
    ] {
        let error = echo(json!({"type": "object", "properties": {"v": schema}}), true).unwrap_err();
        let error = error.to_string();
        assert!(
            error.contains(named) && !error.contains("foreign-schemas"),
            "{error}"
        );
    }
}
