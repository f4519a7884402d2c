use serde_json::{Value, json};
use tool_review::diff::Differ;
use tool_review::diff::Impact::{self, Breaking, Compatible, Wording};
use tool_review::tokens;
use tool_runtime::Declaration;

use crate::tool;

#[track_caller]
pub(crate) fn says(old: Value, new: Value, expected: &[(Impact, &str)]) {
    let diff = Differ::new().compare(&[tool(old)], &[tool(new)]);
    let changes: Vec<_> = diff
        .changes()
        .iter()
        .map(|change| (change.impact(), change.message()))
        .collect();
    assert_eq!(changes, expected);
}

pub(crate) fn input(properties: Value) -> Value {
    json!({"inputSchema": {"type": "object", "properties": properties, "additionalProperties": false}})
}

#[test]
fn an_input_may_widen_and_an_output_may_narrow() {
    for (narrow, wide) in [
        (json!({"type": "integer"}), json!({"type": "number"})),
        (json!({"enum": ["a"]}), json!({"enum": ["b", "a"]})),
        (
            json!({"maximum": 9_007_199_254_740_992_u64}),
            json!({"maximum": 9_007_199_254_740_993_u64}),
        ),
        (json!({"multipleOf": 4}), json!({"multipleOf": 2})),
        (
            json!({"items": {"minLength": 2}}),
            json!({"items": {"minLength": 1}}),
        ),
        (json!({"required": ["a"]}), json!({})),
        (
            json!({"type": "string"}),
            json!({"anyOf": [{"type": "null"}, {"type": "string"}]}),
        ),
        (
            json!({"oneOf": [{"const": 1}, {"const": 2}]}),
            json!({"oneOf": [{"const": 3}, {"const": 2}, {"const": 1}]}),
        ),
    ] {
        for (key, grows, shrinks) in [
            ("inputSchema", Compatible, Breaking),
            ("outputSchema", Breaking, Compatible),
        ] {
            let [narrow, wide] =
                [&narrow, &wide].map(|schema| [tool(json!({key: {"properties": {"p": schema}}}))]);
            let impacts = |old, new| {
                Differ::new()
                    .compare(old, new)
                    .changes()
                    .iter()
                    .map(|change| change.impact())
                    .collect::<Vec<_>>()
            };
            assert_eq!(impacts(&narrow, &wide), [grows], "{wide:?}");
            assert_eq!(impacts(&wide, &narrow), [shrinks], "{wide:?}");
        }
    }
}

#[test]
fn parameters_come_and_go_in_words() {
    let (none, one) = (input(json!({})), input(json!({"a": {"type": "string"}})));
    let mut needed = one.clone();
    needed["inputSchema"]["required"] = json!(["a"]);
    says(
        none.clone(),
        one.clone(),
        &[(Compatible, "input `a`: it was added, and is optional")],
    );
    says(
        none.clone(),
        needed.clone(),
        &[(Breaking, "input `a`: it was added, and is required")],
    );
    says(
        one.clone(),
        needed,
        &[(Breaking, "input `a`: it is now required")],
    );
    says(one, none, &[(Breaking, "input `a`: it was removed")]);
    says(
        input(json!({"a": {"default": 1, "description": "Old."}})),
        input(json!({"a": {"default": 2, "description": "New."}})),
        &[
            (Breaking, "input `a`: `default` went from 1 to 2"),
            (
                Wording,
                "input `a`: `description` went from \"Old.\" to \"New.\"",
            ),
        ],
    );
}

#[test]
fn an_output_may_gain_a_field_but_not_lose_one() {
    let [none, one] = [json!({}), json!({"a": {"type": "string"}})]
        .map(|fields| json!({"outputSchema": {"properties": fields}}));
    says(
        none.clone(),
        one.clone(),
        &[(Compatible, "output `a`: it was added")],
    );
    says(
        one.clone(),
        none,
        &[(Breaking, "output `a`: it was removed")],
    );
    says(
        one,
        json!({}),
        &[(Breaking, "the output's shape is no longer declared")],
    );
}

#[test]
fn references_are_followed_and_recursion_ends() {
    let tree = |name: &str, most: u8| {
        let node = json!({"$ref": format!("#/$defs/{name}")});
        json!({"inputSchema": {"properties": {"tree": node}, "$defs": {name: {"maxItems": most, "items": node}}}})
    };
    says(tree("Node", 2), tree("Tree", 2), &[]);
    says(
        tree("Node", 2),
        tree("Node", 3),
        &[(Compatible, "input `tree`: `maxItems` went from 2 to 3")],
    );
}

#[test]
fn a_widening_that_counts_in_reverse_is_breaking() {
    let shapes: [fn(u8) -> Value; 5] = [
        |most| json!({"not": {"maximum": most}}),
        |most| json!({"oneOf": [{"maximum": most}, {"minimum": 2}]}),
        |most| json!({"maximum": most, "items": {"not": {"$ref": "#"}}}),
        |most| json!({"$ref": "#a", "$defs": {"a": {"$anchor": "a", "minimum": most}}}),
        |most| {
            if most == 1 {
                json!({"unevaluatedItems": false, "items": true})
            } else {
                json!({"unevaluatedItems": false})
            }
        },
    ];
    for shape in shapes {
        let [old, new] = [1, 2].map(|most| [tool(json!({"inputSchema": shape(most)}))]);
        assert!(Differ::new().compare(&old, &new).is_breaking(), "{new:?}");
    }
}

#[test]
fn a_broken_promise_is_breaking() {
    let hints =
        |read_only| json!({"annotations": {"readOnlyHint": read_only, "destructiveHint": false}});
    says(
        hints(true),
        hints(false),
        &[
            (Breaking, "it was read-only, and is now writing"),
            (Breaking, "it is no longer safe to repeat"),
        ],
    );
    says(
        hints(false),
        hints(true),
        &[
            (Compatible, "it was writing, and is now read-only"),
            (Compatible, "it is now safe to repeat"),
        ],
    );
    says(
        json!({"_meta": {"tool-runtime/confirm": true}}),
        json!({}),
        &[(Breaking, "it no longer waits for a person's approval")],
    );
}

#[test]
fn errors_are_matched_by_code() {
    let errors = |list| json!({"_meta": {"tool-runtime/errors": list}});
    says(
        errors(json!([{"code": "gone"}, {"code": "busy", "retryable": true}])),
        errors(json!([{"code": "busy", "retryable": false, "hint": "Stop."}, {"code": "full"}])),
        &[
            (
                Breaking,
                "error `busy`: `retryable` went from true to false",
            ),
            (Breaking, "the error `gone` was removed"),
            (Compatible, "the error `full` was added"),
            (Wording, "error `busy`: `hint` was added: \"Stop.\""),
        ],
    );
}

#[test]
fn a_new_parameter_may_join_an_either_or_group() {
    let (mut old, mut new) = (
        input(json!({"a": {}, "b": {}})),
        input(json!({"a": {}, "b": {}, "c": {}})),
    );
    old["_meta"] = json!({"tool-runtime/exactlyOneOf": [["a", "b"]]});
    new["_meta"] = json!({"tool-runtime/exactlyOneOf": [["a", "b", "c"]]});
    let (old, new) = ([tool(old)], [tool(new)]);
    assert!(!Differ::new().compare(&old, &new).is_breaking());
    assert!(Differ::new().compare(&new, &old).is_breaking());
}

#[test]
fn a_rename_is_named_and_tokens_add_up() {
    let [old, new] = ["find", "find_open_orders"]
        .map(|name| [Declaration::new(name, "Find.", json!({"type": "object"}))]);
    let diff = Differ::new().compare(&old, &new);
    assert_eq!(
        diff.changes()[0].message(),
        "the tool was renamed to `find_open_orders`"
    );
    assert_eq!(json!(diff)["tokens_before"], tokens(&old[0]));
    assert_eq!(json!(diff)["tokens_after"], tokens(&new[0]));
    assert_eq!(diff.changes().len(), 1);
    let gain = tokens(&new[0]).cast_signed() - tokens(&old[0]).cast_signed();
    assert_eq!(diff.token_change("find"), gain);
}

#[test]
fn a_tools_text_is_not_markup() {
    let diff = Differ::new().compare(
        &[tool(json!({}))],
        &[tool(json!({"description": "<b> [a](b) `<i>` @all"}))],
    );
    let line = r#"- wording only: `description` was added: "\<b\> \[a\](b) \`\<i\>\` @&#8203;all""#;
    assert_eq!(diff.markdown().lines().last(), Some(line));
}
