//! With the `foreign-schemas` feature, the rest of JSON Schema is enforced too.

use serde_json::{Value, json};
use tool_providers::{Format, Wire};
use tool_runtime::RepairKind::{KeySpelling, Placeholder, Quoted};
use tool_runtime::{Declaration, Registry, Tool};

use crate::support::{echo, echo_of, problems, refuses, runs};

fn parcels() -> Registry {
    let schema = json!({
        "properties": {
            "by_air": {"type": "boolean"},
            "grams": {"type": "integer"},
            "code": {"type": "string", "pattern": "^(?!test)[a-z]+$"},
        },
        "additionalProperties": false,
        "if": {"properties": {"by_air": {"const": true}}, "required": ["by_air"]},
        "then": {"properties": {"grams": {"maximum": 500}}, "required": ["grams"]},
    });
    echo(schema, true).unwrap()
}

#[track_caller]
fn passes(registry: &Registry, value: Value) -> bool {
    registry.check("echo", json!({"v": value})).is_ok()
}

#[test]
fn a_call_is_repaired_and_then_judged_by_the_whole_schema() {
    let registry = parcels();
    let sent = r#"{"byAir":true,"grams":"5","code":null}"#;
    runs(
        &registry,
        "echo",
        sent,
        json!({"by_air": true, "grams": 5}),
        &[KeySpelling, Placeholder, Quoted],
    );
    runs(
        &registry,
        "echo",
        r#"{"grams":900.0}"#,
        json!({"grams": 900}),
        &[],
    );
    refuses(
        &registry,
        "echo",
        &[
            (
                r#"{"by_air":"true","grams":"900"}"#,
                "grams: 900 is greater than the maximum of 500.",
            ),
            (
                r#"{"by_air":true}"#,
                "grams: is required with these arguments. Give it.",
            ),
            (
                r#"{"code":"tester"}"#,
                r#"code: "tester" does not match the pattern ^(?!test)[a-z]+$."#,
            ),
            (r#"{"grams":[]}"#, "grams: [] is not an integer."),
            (
                r#"{"grams":99999999999999999999999}"#,
                "grams: cannot be passed on exactly. Give a smaller integer, in plain digits.",
            ),
        ],
    );
}

#[test]
fn a_valid_value_is_left_alone_while_its_neighbour_is_repaired() {
    let not_a = json!({"pattern": "^(?=a)"});
    for (schema, value) in [
        (json!({"not": not_a}), json!("None")),
        (json!({"oneOf": [not_a, {"type": "string"}]}), json!("")),
        (
            json!({"patternProperties": {"^(?=a)": true}, "additionalProperties": {"type": "integer"}}),
            json!({"a": "1"}),
        ),
        (
            json!({"$id": "urn:example:v", "$defs": {"x": {"type": "string"}}, "items": {"$ref": "#/$defs/x"}}),
            json!(["1"]),
        ),
    ] {
        let properties = json!({"v": schema, "n": {"$ref": "#whole"}});
        let whole = json!({"$anchor": "whole", "type": "integer"});
        let registry = echo(
            json!({"properties": properties, "$defs": {"x": whole}}),
            true,
        )
        .unwrap();
        let sent = json!({"v": value, "n": "1"}).to_string();
        runs(
            &registry,
            "echo",
            &sent,
            json!({"v": value, "n": 1}),
            &[Quoted],
        );
    }
}

#[test]
fn older_drafts_mean_what_they_meant() {
    let above = json!({"type": "number", "minimum": 0, "exclusiveMinimum": true});
    let draft_4 =
        json!({"$schema": "http://json-schema.org/draft-04/schema#", "properties": {"v": above}});
    let registry = echo(draft_4, true).unwrap();
    runs(
        &registry,
        "echo",
        r#"{"v":"1"}"#,
        json!({"v": 1}),
        &[Quoted],
    );
    assert!(!passes(&registry, json!(0)));

    let unnamed = echo_of(
        json!({"items": [{"type": "string", "pattern": "^(?!x)", "format": "email"}], "additionalItems": false}),
    );
    assert!(passes(&unnamed, json!(["a"])));
    assert!(!passes(&unnamed, json!(["x"])) && !passes(&unnamed, json!(["a", "b"])));
}

#[test]
fn a_refusal_names_its_path_in_one_short_line() {
    let registry = echo_of(json!({"additionalProperties": {"items": {"contains": {"const": 1}}}}));
    let said = r#"v.0[0]: [2] lacks an item that it must contain. Add one that fits {"const":1}."#;
    refuses(&registry, "echo", &[(r#"{"v":{"0":[[2]]}}"#, said)]);

    let forged = format!("\n- a/b\u{202e}{}", "x".repeat(5000));
    for schema in [
        json!({"unevaluatedProperties": false}),
        json!({"propertyNames": {"pattern": "^(?=a)"}}),
        json!({"if": true, "then": {"const": forged}}),
        json!({"if": true, "then": {"not": {"description": forged}}}),
        json!({"if": true, "then": {"anyOf": [{"const": forged}]}}),
        json!({"if": true, "then": {"required": [forged.repeat(2)]}}),
    ] {
        let said = problems(
            &echo_of(schema),
            "echo",
            &json!({"v": {&forged: forged}}).to_string(),
        );
        let is_plain =
            |line: &String| line.starts_with('v') && line.len() < 500 && !line.contains('\u{202e}');
        assert!(said.len() == 1 && is_plain(&said[0]), "{said:?}");
    }
}

#[test]
fn a_pattern_that_backtracks_without_end_refuses_the_call() {
    let slow = json!({"pattern": r"^(a|a?)+\1(?<=a)$"});
    let text = format!("{}b", "a".repeat(40));
    let registry = echo_of(slow.clone());
    assert!(passes(&registry, json!("aa")));
    let said = problems(&registry, "echo", &json!({"v": text}).to_string());
    assert!(
        said[0].starts_with("v: ") && said[0].contains("takes too long"),
        "{said:?}"
    );
    // A match that was given up is no proof that the text does not match.
    let negated = echo_of(json!({"items": {"not": slow}}));
    assert!(!passes(&negated, json!([text])));
    let many: Vec<_> = (0..5000).map(|n| format!("{text}{n}")).collect();
    assert!(!passes(&negated, json!(many)));
}

#[test]
fn a_long_text_does_not_stop_a_look_around_beside_it() {
    let registry = echo_of(json!({"prefixItems": [{"pattern": r"^(?!\.)\w+(?<!_)\.txt$"}]}));
    let text = "x".repeat(1_000_000);
    assert!(passes(&registry, json!(["notes.txt", text])));
    assert!(!passes(&registry, json!(["notes_.txt", text])));
}

#[test]
fn a_union_that_doubles_at_each_level_is_still_answered() {
    let list =
        |most: u8| json!({"type": "array", "items": {"$ref": "#/properties/v"}, "maxItems": most});
    for keyword in ["anyOf", "oneOf"] {
        let registry =
            echo_of(json!({keyword: [list(1), list(2), {"type": "string", "pattern": "^(?=a)"}]}));
        let nested = (0..60).fold(json!("b"), |inner, _| json!([inner]));
        let said = problems(&registry, "echo", &json!({"v": nested}).to_string());
        assert!(said[0].contains("too intricate"), "{said:?}");
    }
}

#[test]
fn the_deepest_arguments_and_schemas_fit_the_stack() {
    let node = json!({"if": {"type": "array"}, "then": {"items": {"$ref": "#/properties/v"}}, "else": {"const": 1}, "unevaluatedItems": false});
    let declaration = Declaration::new("echo", "Echo.", json!({"properties": {"v": node}}));
    let tool = Tool::dynamic(declaration, |(), arguments| async { Ok(arguments) });
    let registry = Registry::builder()
        .max_depth(128)
        .tools(tool)
        .build()
        .unwrap();
    let nested = |leaf: u8| (0..126).fold(json!(leaf), |inner, _| json!([inner]));
    assert!(passes(&registry, nested(1)) && !passes(&registry, nested(2)));

    let schema = |depth| (0..depth).fold(json!({}), |inner, _| json!({"contains": inner}));
    assert!(echo(schema(60), true).is_ok());
    assert!(
        echo(schema(200), true)
            .unwrap_err()
            .to_string()
            .contains("too deep")
    );
}

#[test]
fn a_remote_or_malformed_schema_does_not_build() {
    let folder = std::path::Path::new(env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(folder.join("anything.json"), "{}").unwrap();
    let file = format!("file://{}/anything.json", folder.display());
    for (schema, said) in [
        (json!({"$ref": file}), "no remote document is fetched"),
        (
            json!({"$schema": "urn:example:draft"}),
            "no remote document is fetched",
        ),
        (
            json!({"if": {"minimum": "1"}}),
            "not valid at `#/if/minimum`",
        ),
        (json!({"pattern": "("}), "not valid at `#/pattern`"),
    ] {
        let error = echo(schema, true).unwrap_err().to_string();
        assert!(error.contains(said), "{error}");
    }
}

#[test]
fn every_format_takes_the_declaration() {
    for format in Format::ALL {
        let wire = Wire::new(*format, parcels().declarations()).unwrap();
        assert!(wire.tools().to_string().contains("500"), "{format:?}");
    }
}
