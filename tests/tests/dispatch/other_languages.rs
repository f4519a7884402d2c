//! What zod and pydantic write is enforced and repaired with no feature.

use serde_json::{Value, json};
use tool_runtime::RepairKind::{KeySpelling, Placeholder, Quoted};
use tool_runtime::{Registry, tool, tools};

use crate::support::{echo, echo_of, refuses, runs};

/// A range of pages.
#[derive(serde::Deserialize, schemars::JsonSchema)]
#[schemars(extend("dependentRequired" = {"last": ["first"]}))]
struct Pages {
    first: Option<u8>,
    last: Option<u8>,
}

/// Print pages.
#[tool(read_only, allow(missing_docs))]
fn print(pages: Pages) -> (Option<u8>, Option<u8>) {
    (pages.first, pages.last)
}

fn record(keys: Value) -> Registry {
    echo_of(
        json!({"type": "object", "propertyNames": keys, "additionalProperties": {"type": "integer"}}),
    )
}

#[test]
fn a_records_keys_are_checked_and_its_values_repaired() {
    let registry = record(json!({"type": "string", "pattern": "^[a-z]+$"}));
    runs(
        &registry,
        "echo",
        r#"{"v":{"oak":"4"}}"#,
        json!({"v": {"oak": 4}}),
        &[Quoted],
    );
    refuses(
        &registry,
        "echo",
        &[(
            r#"{"v":{"Oak\n2":4}}"#,
            r#"v["Oak\n2"]: is not an allowed key. Rename it or omit it: "Oak\n2" does not match the pattern ^[a-z]+$."#,
        )],
    );
}

#[test]
fn a_key_is_respelt_as_a_choice_unless_that_repeats_one() {
    let registry = record(json!({"enum": ["oak", "elm"]}));
    runs(
        &registry,
        "echo",
        r#"{"v":{"Oak":1}}"#,
        json!({"v": {"oak": 1}}),
        &[KeySpelling],
    );
    refuses(
        &registry,
        "echo",
        &[(
            r#"{"v":{"Oak":1,"oak":2}}"#,
            r#"v.Oak: is not an allowed key. Rename it or omit it: "Oak" is not one of oak, elm. Did you mean "oak"?"#,
        )],
    );
}

#[test]
fn each_position_of_a_draft_7_tuple_is_checked_and_repaired() {
    let tuple = |rest: Value| {
        echo_of(
            json!({"type": "array", "items": [{"type": "string"}, {"type": "integer"}], "additionalItems": rest}),
        )
    };
    let (open, closed) = (tuple(json!({"type": "boolean"})), tuple(json!(false)));
    runs(
        &open,
        "echo",
        r#"{"v":["a","3","true"]}"#,
        json!({"v": ["a", 3, true]}),
        &[Quoted, Quoted],
    );
    refuses(
        &closed,
        "echo",
        &[
            (r#"{"v":["a",true]}"#, "v[1]: true is not an integer."),
            (
                r#"{"v":["a",3,4]}"#,
                "v[2]: 4 is not allowed: nothing may stand here. Omit it.",
            ),
        ],
    );
    let list = echo_of(json!({"items": {"type": "integer"}, "additionalItems": false}));
    runs(&list, "echo", r#"{"v":[1,2]}"#, json!({"v": [1, 2]}), &[]);
}

#[test]
fn a_parameter_can_require_another() {
    for keyword in ["dependentRequired", "dependencies"] {
        let properties = json!({"unit": {"enum": ["g", "kg"]}, "weight": {"type": "integer"}});
        let registry = echo(
            json!({"properties": properties, keyword: {"weight": ["unit"]}}),
            true,
        )
        .unwrap();
        runs(
            &registry,
            "echo",
            r#"{"weight":"2","unit":"g"}"#,
            json!({"weight": 2, "unit": "g"}),
            &[Quoted],
        );
        runs(
            &registry,
            "echo",
            r#"{"weight":null}"#,
            json!({}),
            &[Placeholder],
        );
        let said =
            r#"unit: is required when "weight" is given. Give one of g, kg, or omit "weight"."#;
        refuses(
            &registry,
            "echo",
            &[
                (r#"{"weight":2}"#, said),
                (r#"{"weight":2,"unit":null}"#, said),
            ],
        );
    }
}

#[test]
fn an_options_null_does_not_meet_a_dependency() {
    let registry = Registry::new(tools![print]).unwrap();
    runs(
        &registry,
        "print",
        r#"{"pages":{"last":null}}"#,
        json!([null, null]),
        &[],
    );
    assert!(
        registry
            .check("print", r#"{"pages":{"first":null,"last":2}}"#)
            .is_err()
    );
}

#[test]
fn a_parameter_can_bring_in_a_schema() {
    for keyword in ["dependentSchemas", "dependencies"] {
        let card = json!({"properties": {"pin": {"type": "integer"}}, "required": ["pin"]});
        let registry = echo(json!({keyword: {"card": card}}), true).unwrap();
        runs(
            &registry,
            "echo",
            r#"{"pin":"1"}"#,
            json!({"pin": "1"}),
            &[],
        );
        runs(
            &registry,
            "echo",
            r#"{"card":1,"pin":"1"}"#,
            json!({"card": 1, "pin": 1}),
            &[Quoted],
        );
        runs(
            &registry,
            "echo",
            r#"{"card":1,"pin":1.0}"#,
            json!({"card": 1, "pin": 1}),
            &[],
        );
        refuses(
            &registry,
            "echo",
            &[(
                r#"{"card":1}"#,
                r#"pin: is required when "card" is given. Give an integer."#,
            )],
        );
    }
}

#[test]
fn a_root_may_refer_to_draft_7_definitions() {
    let node = json!({"type": "object", "properties": {"size": {"type": "integer"}, "next": {"$ref": "#/definitions/Node"}}});
    let registry = echo(
        json!({"$ref": "#/definitions/Node", "definitions": {"Node": node}}),
        true,
    )
    .unwrap();
    runs(
        &registry,
        "echo",
        r#"{"next":{"size":"1"}}"#,
        json!({"next": {"size": 1}}),
        &[Quoted],
    );
    refuses(
        &registry,
        "echo",
        &[(
            r#"{"next":{"size":true}}"#,
            "next.size: true is not an integer.",
        )],
    );
}

#[test]
fn an_empty_schema_is_declared_as_an_object() {
    for schema in [json!({}), json!(true)] {
        let registry = echo(schema, true).unwrap();
        assert_eq!(
            *registry.declarations()[0].input_schema(),
            json!({"type": "object"})
        );
        runs(&registry, "echo", "{}", json!({}), &[]);
    }
    for schema in [json!(false), json!(null), json!([])] {
        assert!(
            echo(schema, true)
                .unwrap_err()
                .to_string()
                .contains("at the root")
        );
    }
}
