//! Every format takes what other languages write, and the runtime still enforces it.

use serde_json::{Value, json};
use tool_providers::{Format, LossKind};
use tool_runtime::Declaration;

use crate::support::{call, declare, echoes, loses, models, run, schema, wire};

fn record() -> Declaration {
    let keys = json!({"type": "string", "pattern": "^[a-z]+$"});
    declare(
        "count",
        json!({"trees": {"type": "object", "propertyNames": keys, "additionalProperties": {"type": "integer"}}}),
    )
}

fn tuple() -> Declaration {
    let positions = json!([{"type": "string"}, {"type": "integer"}]);
    declare(
        "seat",
        json!({
            "place": {"type": "array", "items": positions, "additionalItems": false, "maxItems": 9},
            "row": {"$ref": "#/properties/place/items/1"},
        }),
    )
}

fn dependent(keyword: &str) -> Declaration {
    let properties = json!({"unit": {"type": "string"}, "weight": {"type": "integer"}});
    Declaration::new(
        "weigh",
        "Weigh.",
        json!({"type": "object", "properties": properties, keyword: {"weight": ["unit"]}}),
    )
}

fn anchored() -> Declaration {
    let name = json!({"$anchor": "name", "type": "string", "description": "A given name."});
    let person = json!({"$id": "people/person.json", "type": "object", "properties": {"name": {"$ref": "#name"}}, "$defs": {"name": name}, "unevaluatedProperties": false});
    Declaration::new(
        "greet",
        "Greet.",
        json!({
            "$id": "https://example.com/tools/greet.json", "type": "object", "$defs": {"person": person},
            "properties": {"who": {"$ref": "../tools/people/person.json"}},
        }),
    )
}

/// For the vendors' code to judge.
pub(crate) fn declarations() -> Vec<Declaration> {
    vec![
        record(),
        tuple(),
        dependent("dependencies"),
        anchored(),
        Declaration::new("ping", "Ping.", json!({})),
    ]
}

/// What the tool gets when the model sends `arguments`, or `None` if it does not run.
fn received(format: Format, declaration: &Declaration, arguments: Value) -> Option<Value> {
    let registry = echoes(std::slice::from_ref(declaration));
    let wire = wire(format, &registry.declarations()[0]);
    run(&registry, vec![call(&wire, &arguments.to_string())])[0]
        .json()
        .cloned()
}

#[test]
fn a_records_key_rule_is_sent_and_enforced() {
    for format in models() {
        let wire = wire(format, &record());
        assert!(schema(&wire).to_string().contains("^[a-z]+$"), "{format:?}");
        let send = |key: &str| match loses(&wire, LossKind::Pairs) {
            true => received(
                format,
                &record(),
                json!({"trees": [{"key": key, "value": 4}]}),
            ),
            false => received(format, &record(), json!({"trees": {key: 4}})),
        };
        assert_eq!(
            send("oak"),
            Some(json!({"trees": {"oak": 4}})),
            "{format:?}"
        );
        assert_eq!(send("Oak 2"), None, "{format:?}");
    }
}

#[test]
fn a_draft_7_tuple_is_sent_with_the_references_into_it() {
    for format in models() {
        let good = json!({"place": ["aisle", 3], "row": 1});
        assert_eq!(
            received(format, &tuple(), good.clone()),
            Some(good),
            "{format:?}"
        );
        assert_eq!(
            received(format, &tuple(), json!({"place": ["aisle", "far"]})),
            None
        );
    }
    let (inlined, kept) = (
        wire(Format::Anthropic, &tuple()),
        wire(Format::Mcp, &tuple()),
    );
    assert_eq!(
        schema(&inlined)["properties"]["row"],
        json!({"type": "integer"})
    );
    assert_eq!(schema(&inlined)["properties"]["place"]["maxItems"], 2);
    assert_eq!(
        schema(&kept)["properties"]["row"]["$ref"],
        "#/properties/place/prefixItems/1"
    );
}

#[test]
fn a_dependency_is_sent_or_told_in_words() {
    for declaration in ["dependentRequired", "dependencies"].map(dependent) {
        for format in models() {
            let wire = wire(format, &declaration);
            let is_sent = schema(&wire)["dependentRequired"] == json!({"weight": ["unit"]});
            let is_told = wire
                .tools()
                .to_string()
                .contains("If weight is given, also give unit.");
            assert!(
                is_sent != (is_told && loses(&wire, LossKind::Described)),
                "{format:?}"
            );
            let good = json!({"weight": 2, "unit": "g"});
            assert_eq!(received(format, &declaration, good.clone()), Some(good));
            assert_eq!(
                received(format, &declaration, json!({"weight": 2, "unit": null})),
                None
            );
        }
    }
}

#[test]
fn a_dependency_follows_a_renamed_property() {
    let properties = json!({"a b": {"type": "string"}, "c d": {"type": "string"}});
    let declared =
        json!({"type": "object", "properties": properties, "dependentRequired": {"a b": ["c d"]}});
    let wire = wire(
        Format::Anthropic,
        &Declaration::new("pair", "Pair.", declared),
    );
    assert_eq!(schema(&wire)["dependentRequired"], json!({"a_b": ["c_d"]}));
}

#[test]
fn an_empty_schema_is_sent_as_an_object_and_runs() {
    let ping = Declaration::new("ping", "Ping.", json!({}));
    assert_eq!(schema(&wire(Format::OpenAiChat, &ping))["type"], "object");
    for format in models() {
        assert_eq!(
            received(format, &ping, json!({})),
            Some(json!({})),
            "{format:?}"
        );
    }
}

#[test]
fn references_to_an_id_or_an_anchor_are_followed() {
    for format in models() {
        let sent = schema(&wire(format, &anchored())).to_string();
        assert!(
            sent.contains("A given name.") && !sent.contains('$'),
            "{sent}"
        );
        assert!(
            sent.contains("unevaluatedProperties") || sent.contains("No other key."),
            "{sent}"
        );
    }
}

#[test]
fn a_draft_4_exclusive_bound_becomes_a_number() {
    let above = declare(
        "heat",
        json!({"by": {"type": "number", "minimum": 0, "exclusiveMinimum": true}}),
    );
    let wire = wire(Format::Anthropic, &above);
    assert_eq!(
        schema(&wire)["properties"]["by"],
        json!({"type": "number", "exclusiveMinimum": 0})
    );
}
