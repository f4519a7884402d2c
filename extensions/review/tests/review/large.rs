//! The diff of many tools, and of large schemas.

use serde_json::{Value, json};
use tool_review::diff::Differ;
use tool_review::diff::Impact::{Breaking, Compatible};
use tool_runtime::Declaration;

use crate::diff::{input, says};

#[test]
fn ten_thousand_renamed_tools_each_find_their_new_name() {
    let tools = |name: fn(usize) -> String| -> Vec<_> {
        let tool = |n| Declaration::new(name(n), "Get.", json!({"maxProperties": n / 2}));
        (0..10_000).map(tool).collect()
    };
    // Each two are alike, and pair up in the order of their names.
    let new_name = |n: usize| format!("new{:04}_{}", 4_999 - n / 2, n % 2);
    let diff = Differ::new().compare(&tools(|n| format!("old{n:04}")), &tools(new_name));
    assert_eq!(diff.changes().len(), 10_000);
    for (n, change) in diff.changes().iter().enumerate() {
        assert_eq!(change.tool(), format!("old{n:04}"));
        assert_eq!(
            change.message(),
            format!("the tool was renamed to `{}`", new_name(n))
        );
    }
}

#[test]
fn a_large_enum_tells_only_the_values_that_changed() {
    let whole = Vec::from_iter(0..10_000);
    let floats = Vec::from_iter((1..=10_000).rev().map(f64::from));
    says(
        input(json!({"p": {"enum": whole}})),
        input(json!({"p": {"enum": floats}})),
        &[
            (Breaking, "input `p`: it can no longer be 0"),
            (Compatible, "input `p`: it can now be 10000.0"),
        ],
    );
}

#[test]
fn a_large_union_tells_only_the_branch_that_changed() {
    fn closed(name: &str, schema: Value) -> Value {
        json!({"type": "object", "properties": {name: schema}, "required": [name], "additionalProperties": false})
    }
    let branches: [fn(String) -> Value; 3] = [
        |name| json!({"const": name}),
        |name| closed("kind", json!({"const": name})),
        |name| closed(&name, json!({})),
    ];
    let labels = [
        "\"v2000\"",
        "an object whose `kind` is \"v2000\"",
        "an object with `v2000`",
    ];
    for (branch, label) in branches.into_iter().zip(labels) {
        let all = |count| (0..count).map(|n| branch(format!("v{n}")));
        says(
            input(json!({"p": {"oneOf": Value::from_iter(all(2_000))}})),
            input(json!({"p": {"oneOf": Value::from_iter(all(2_001).rev())}})),
            &[(Compatible, &format!("input `p`: it can now be {label}"))],
        );
    }
}

#[test]
fn branches_with_one_label_are_matched_in_any_order() {
    let all = || (0..300).map(|n| json!({"type": "integer", "minimum": n, "maximum": n}));
    says(
        input(json!({"p": {"anyOf": Value::from_iter(all())}})),
        input(json!({"p": {"anyOf": Value::from_iter(all().rev())}})),
        &[],
    );
}

#[test]
fn a_type_that_is_used_very_often_is_compared_once() {
    let version = |most: u8| {
        let level = |n: usize| {
            let next = json!({"$ref": format!("#/$defs/{}", n + 1)});
            (
                n.to_string(),
                json!({"properties": {"left": next, "right": next}}),
            )
        };
        let mut tool = input(json!({"tree": {"$ref": "#/$defs/0"}, "n": {"maximum": most}}));
        tool["inputSchema"]["$defs"] = (0..30).map(level).collect();
        tool["inputSchema"]["$defs"]["30"] = json!({"type": "string"});
        tool
    };
    says(
        version(1),
        version(2),
        &[(Compatible, "input `n`: `maximum` went from 1 to 2")],
    );
}
