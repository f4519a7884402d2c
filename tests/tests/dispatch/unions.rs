//! Which branch of a union a value was meant for.

use serde_json::{Value, json};
use tool_runtime::RepairKind::*;

use crate::support::{echo_of, refuses, runs};

fn object(properties: Value) -> Value {
    let required: Vec<_> = properties.as_object().unwrap().keys().collect();
    json!({"type": "object", "required": required, "properties": properties, "additionalProperties": false})
}

#[test]
fn every_branch_is_tried_unrepaired_first() {
    let registry =
        echo_of(json!({"anyOf": [{"type": "integer"}, {"type": "array"}, {"type": "string"}]}));
    runs(&registry, "echo", r#"{"v":"5"}"#, json!({"v": "5"}), &[]);
}

#[test]
fn a_value_with_two_readings_is_refused() {
    let registry = echo_of(
        json!({"anyOf": [{"type": "integer"}, {"type": "array", "items": {"type": "string"}}]}),
    );
    runs(
        &registry,
        "echo",
        r#"{"v":"a"}"#,
        json!({"v": ["a"]}),
        &[SingleItem],
    );
    refuses(
        &registry,
        "echo",
        &[(
            r#"{"v":"5"}"#,
            r#"v: "5" is not an integer, or a list (each item a string)."#,
        )],
    );

    let registry = echo_of(json!({"enum": ["mW", "MW", "NULL"]}));
    refuses(
        &registry,
        "echo",
        &[
            (
                r#"{"v":"mw"}"#,
                r#"v: "mw" is not one of mW, MW, NULL. Letter case and separators change the meaning here."#,
            ),
            (
                r#"{"v":"null"}"#,
                r#"v: "null" is not one of mW, MW, NULL. If you have no value, omit it."#,
            ),
        ],
    );
}

#[test]
fn the_tag_picks_the_branch_that_is_repaired_or_blamed() {
    let registry = echo_of(json!({"oneOf": [
        object(json!({"kind": {"const": "circle"}, "radius": {"type": "integer"}})),
        object(json!({"kind": {"const": "square"}, "side": {"type": "integer"}})),
    ]}));
    runs(
        &registry,
        "echo",
        r#"{"v":{"Kind":"Square","side":"2"}}"#,
        json!({"v": {"kind": "square", "side": 2}}),
        &[KeySpelling, ValueSpelling, Quoted],
    );
    refuses(
        &registry,
        "echo",
        &[
            (
                r#"{"v":{"kind":"circle"}}"#,
                "v.radius: is required. Give an integer.",
            ),
            (
                r#"{"v":{"kind":"sqare"}}"#,
                r#"v.kind: "sqare" is not one of circle, square. Did you mean "square"?"#,
            ),
            (
                r#"{"v":{"side":2}}"#,
                "v.kind: is required. Give one of circle, square.",
            ),
            (
                r#"{"v":3}"#,
                "v: 3 is not an object whose kind is one of circle, square.",
            ),
        ],
    );
}

#[test]
fn a_slip_deep_in_a_recursive_union_is_repaired_or_named() {
    let term = json!({"$ref": "#/properties/v"});
    let registry = echo_of(
        json!({"anyOf": [{"type": "integer"}, {"type": "array", "items": term}, object(json!({"not": term}))]}),
    );
    let nested = |leaf: Value| json!({"v": (0..50).fold(leaf, |inner, _| json!({"not": inner}))});
    runs(
        &registry,
        "echo",
        &nested(json!("5")).to_string(),
        nested(json!(5)),
        &[Quoted],
    );
    let said = format!(
        "v{}: true is not an integer, or a list (each item an integer, or a list, or an object with {{not}}), or an object with {{not}}.",
        ".not".repeat(50)
    );
    refuses(
        &registry,
        "echo",
        &[(&nested(json!(true)).to_string(), &said)],
    );
}

#[test]
fn a_flat_list_for_a_list_of_lists_runs_only_with_one_reading() {
    let registry =
        echo_of(json!({"type": "array", "items": {"type": "array", "items": {"type": "integer"}}}));
    runs(
        &registry,
        "echo",
        r#"{"v":[1]}"#,
        json!({"v": [[1]]}),
        &[SingleItem],
    );
    refuses(
        &registry,
        "echo",
        &[(
            r#"{"v":[1,2]}"#,
            "v: [1,2] is not a list of lists. Put each item in brackets.",
        )],
    );
}
