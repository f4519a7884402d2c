//! What zod and pydantic write, in draft-07 or 2020-12, in the diff and on the page.

use serde_json::{Value, json};
use tool_review::diff::Differ;
use tool_review::diff::Impact::{self, Breaking, Compatible};
use tool_review::{read_value, render};

use crate::diff::{input, says};
use crate::tool;

#[track_caller]
fn parameter_says(old: &Value, new: &Value, expected: &[(Impact, &str)]) {
    says(input(json!({"p": old})), input(json!({"p": new})), expected);
}

fn parameters(schema: Value) -> String {
    let page = render(&tool(json!({"inputSchema": schema})));
    page.split_once("Parameters\n").unwrap().1.to_owned()
}

#[test]
fn a_percent_encoded_reference_is_followed() {
    let version = |most: u8| json!({"inputSchema": {"properties": {"p": {"$ref": "#/$defs/A%20B"}}, "$defs": {"A B": {"maximum": most}}}});
    says(
        version(1),
        version(2),
        &[(Compatible, "input `p`: `maximum` went from 1 to 2")],
    );
}

#[test]
fn another_drafts_spelling_is_no_change() {
    let (text, needs_c) = (json!({"type": "string"}), json!({"required": ["c"]}));
    parameter_says(
        &json!({"items": [text], "additionalItems": false, "dependencies": {"a": ["b"], "b": needs_c}}),
        &json!({"prefixItems": [text], "items": false, "dependentRequired": {"a": ["b"]}, "dependentSchemas": {"b": needs_c}}),
        &[],
    );
    let [old, new] = ["definitions", "$defs"].map(|key| {
        json!({"inputSchema": {"properties": {"p": {"$ref": format!("#/{key}/P")}}, key: {"P": text}}})
    });
    says(old, new, &[]);
}

#[test]
fn each_keyword_may_widen_and_not_narrow() {
    for (narrow, wide, widened, narrowed) in [
        (
            json!({"items": [{"maximum": 1}]}),
            json!({"items": [{"maximum": 2}]}),
            "input `p[0]`: `maximum` went from 1 to 2",
            "input `p[0]`: `maximum` went from 2 to 1",
        ),
        (
            json!({"items": [{}], "additionalItems": false}),
            json!({"items": [{}, {"type": "string"}], "additionalItems": false}),
            "input `p[1]`: it is now allowed",
            "input `p[1]`: it is no longer allowed",
        ),
        (
            json!({"items": [{}], "additionalItems": false}),
            json!({"items": [{}]}),
            "input `p[]`: it is now allowed",
            "input `p[]`: it is no longer allowed",
        ),
        (
            json!({"propertyNames": {"type": "string", "enum": ["a"]}}),
            json!({}),
            "input `p.(propertyNames)`: it is no longer limited to \"a\"",
            "input `p.(propertyNames)`: it is now limited to \"a\"",
        ),
        (
            json!({"dependentRequired": {"a": ["b", "c"]}}),
            json!({"dependencies": {"a": ["c"]}}),
            "input `p.a`: it no longer needs `b`",
            "input `p.a`: it now needs `b`",
        ),
        (
            json!({"dependencies": {"a": {"required": ["b"]}}}),
            json!({}),
            "input `p.(with a).b`: it is now optional",
            "input `p.(with a).b`: it is now required",
        ),
    ] {
        parameter_says(&narrow, &wide, &[(Compatible, widened)]);
        parameter_says(&wide, &narrow, &[(Breaking, narrowed)]);
    }
}

#[test]
fn saying_that_keys_are_strings_is_no_change() {
    parameter_says(
        &json!({}),
        &json!({"propertyNames": {"type": "string"}}),
        &[],
    );
}

#[test]
fn a_new_parameter_may_need_another() {
    let mut new = input(json!({"a": {}, "b": {}}));
    new["inputSchema"]["dependentRequired"] = json!({"b": ["a"]});
    says(
        input(json!({"a": {}})),
        new,
        &[
            (Compatible, "input `b`: it was added, and is optional"),
            (Compatible, "input `b`: it now needs `a`"),
        ],
    );
}

#[test]
fn a_new_limit_on_a_declared_key_is_breaking_wherever_it_stands() {
    let old = json!({"inputSchema": {"properties": {"a": {}, "b": {}}}});
    let limit = json!({"properties": {"b": {"maximum": 1}}});
    for (key, value) in [
        ("dependencies", json!({"a": limit})),
        ("allOf", json!([limit])),
    ] {
        let mut new = old.clone();
        new["inputSchema"][key] = value;
        let diff = Differ::new()
            .assume_closed(true)
            .compare(&[tool(old.clone())], &[tool(new)]);
        assert!(diff.is_breaking(), "{key}");
    }
}

#[test]
fn an_empty_input_schema_is_an_object_with_any_keys() {
    let [empty, object, closed] = [
        json!({}),
        json!({"type": "object"}),
        json!({"type": "object", "additionalProperties": false}),
    ]
    .map(|schema| json!({"name": "t", "inputSchema": schema}));
    assert!(render(&read_value(&empty).unwrap()[0]).ends_with("Parameters\n  (any keys)\n"));
    assert_eq!(parameters(closed["inputSchema"].clone()), "  (none)\n");
    says(empty.clone(), object.clone(), &[]);
    says(object, empty.clone(), &[]);
    says(
        closed.clone(),
        empty.clone(),
        &[(Compatible, "input: undeclared keys are now allowed")],
    );
    says(
        empty,
        closed,
        &[(Breaking, "input: undeclared keys are no longer allowed")],
    );
}

#[test]
fn the_page_lays_out_both_drafts_alike() {
    let (point, text) = (
        json!([{"type": "number", "description": "East."}, {"$ref": "#/definitions/N"}]),
        json!({"type": "string"}),
    );
    let rule = json!({"required": ["zip"], "properties": {"land": {"const": "NO"}}});
    let old = json!({
        "properties": {"at": {"type": "array", "items": point, "additionalItems": text}},
        "propertyNames": {"type": "string", "maxLength": 9},
        "dependencies": {"at": ["land", "zip"], "city": rule},
        "definitions": {"N": {"type": "integer"}},
    });
    let mut new = old.clone();
    new["properties"]["at"] = json!({"type": "array", "prefixItems": point, "items": text});
    new["dependencies"] = json!({});
    new["dependentRequired"] = json!({"at": ["land", "zip"]});
    new["dependentSchemas"] = json!({"city": rule});
    let expected = "  at: tuple
    [0]: number
        East.
    [1]: N
    any later item: string
  the name of each key: string, maxLength 9
  `at` needs `land`, `zip`.
  `city` needs this too:
    zip: required
    land: \"NO\"
  where N is integer
";
    assert_eq!(parameters(old), expected);
    assert_eq!(parameters(new), expected);
}
