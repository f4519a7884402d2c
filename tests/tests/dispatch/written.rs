//! A dynamic tool's schema is enforced as it is written.

use serde_json::json;
use tool_runtime::RepairKind::Quoted;

use crate::support::{echo, echo_of, refuses, runs};

#[test]
fn an_open_object_passes_other_keys_but_not_a_respelt_one() {
    let schema = json!({"type": "object", "properties": {"owner": {"type": "string"}, "page": {"type": "integer", "default": 1}}});
    let (registry, strict) = (
        echo(schema.clone(), true).unwrap(),
        echo(schema, false).unwrap(),
    );
    runs(
        &registry,
        "echo",
        r#"{"other":1}"#,
        json!({"other": 1}),
        &[],
    );
    runs(
        &registry,
        "echo",
        r#"{"other":"1","page":"2"}"#,
        json!({"other": "1", "page": 2}),
        &[Quoted],
    );
    refuses(
        &registry,
        "echo",
        &[
            (
                r#"{"Owner":"a"}"#,
                r#"Owner: is not spelt as declared. Did you mean "owner"?"#,
            ),
            (
                r#"{"arguments":{"owner":"a"}}"#,
                "arguments: is not a parameter. Send what is inside it, with no wrapper.",
            ),
        ],
    );
    runs(
        &strict,
        "echo",
        r#"{"Owner":"a"}"#,
        json!({"Owner": "a"}),
        &[],
    );
}

#[test]
fn each_rule_has_its_sentence() {
    for (schema, value, said) in [
        (
            json!({"exclusiveMinimum": 0}),
            json!(0),
            "0 must be above 0.",
        ),
        (
            json!({"exclusiveMaximum": 1}),
            json!(1),
            "1 must be below 1.",
        ),
        (
            json!({"multipleOf": 0.01}),
            json!(0.075),
            "0.075 is not a multiple of 0.01.",
        ),
        (
            json!({"minLength": 2}),
            json!("😀"),
            r#""😀" has 1 character; the minimum is 2."#,
        ),
        (
            json!({"maxItems": 1}),
            json!([1, 2]),
            "[1,2] has 2 items; the maximum is 1.",
        ),
        (
            json!({"minProperties": 1}),
            json!({}),
            "{} has 0 keys; the minimum is 1.",
        ),
        (
            json!({"uniqueItems": true}),
            json!([1, 2, 1.0]),
            "items [0] and [2] are equal. Give each item once.",
        ),
        (
            json!({"pattern": "^\\d+$"}),
            json!("٣"),
            r#""٣" does not match the pattern ^\d+$."#,
        ),
        (
            json!({"not": {"const": "root"}}),
            json!("root"),
            r#""root" is ruled out here. Give another value."#,
        ),
        (
            json!({"oneOf": [{"minimum": 1}, {"maximum": 9}]}),
            json!(5),
            "5 fits more than one of the allowed forms, and must fit exactly one.",
        ),
    ] {
        refuses(
            &echo_of(schema),
            "echo",
            &[(&json!({"v": value}).to_string(), &format!("v: {said}"))],
        );
    }
}

#[test]
fn a_repair_that_breaks_another_rule_is_refused() {
    let registry =
        echo_of(json!({"type": "array", "items": {"type": "integer"}, "uniqueItems": true}));
    refuses(
        &registry,
        "echo",
        &[(
            r#"{"v":[1,"1"]}"#,
            "v: items [0] and [1] are equal. Give each item once.",
        )],
    );
}
