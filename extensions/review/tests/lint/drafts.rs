//! References, draft-07's keywords, an empty schema and aliases.

use serde_json::{Value, json};
use tool_runtime::{Declaration, Effect};

use crate::support::{GOOD, fired, fires, quiet, taking};

fn with_schema(schema: Value) -> [Declaration; 1] {
    [Declaration::new("search_orders", GOOD, schema).with_effect(Effect::ReadOnly)]
}

fn prose_choices() -> Value {
    json!({"type": "string", "description": "One of low, medium or high."})
}

#[test]
fn references_are_followed_when_encoded_and_into_definitions() {
    for key in ["$defs", "definitions"] {
        let reference = json!({"$ref": format!("#/{key}/A%20B")});
        let tools = with_schema(
            json!({"type": "object", "properties": {"level": reference}, key: {"A B": prose_choices()}}),
        );
        assert_eq!(fired(&tools), ["choices_without_enum"]);
    }
}

#[test]
fn fields_are_found_in_the_tuples_of_both_drafts() {
    let item = json!({"type": "object", "properties": {"level": prose_choices()}});
    for (positions, rest) in [("items", "additionalItems"), ("prefixItems", "items")] {
        let pair = json!({"type": "array", "description": "A pair.", positions: [{"type": "string"}, item], rest: item});
        let tools = [taking(json!({"pair": pair}))];
        fires(
            "choices_without_enum",
            &tools,
            "`pair[1].level`, `pair[].level`",
        );
        quiet("refused_schema", &tools);
    }
}

#[test]
fn a_parameter_of_a_dependent_schema_is_linted() {
    let tools = with_schema(json!({
        "type": "object",
        "properties": {"urgent": {"type": "boolean", "description": "Only urgent ones."}},
        "dependencies": {"urgent": {"properties": {"urgent": {"const": true}, "level": prose_choices()}}},
    }));
    fires("choices_without_enum", &tools, "for `level` are");
    quiet("undescribed_parameter", &tools);
}

#[test]
fn rules_about_keys_are_not_taken_for_parameters() {
    let day = json!({"type": "string", "description": "A day."});
    let labels = json!({"type": "object", "description": "Labels to match.", "additionalProperties": {"type": "string"},
        "propertyNames": {"type": "string", "pattern": "^[a-z]+$"}});
    for key in ["dependentRequired", "dependencies"] {
        let properties = json!({"from": day, "to": day, "labels": labels});
        let tools =
            with_schema(json!({"type": "object", "properties": properties, key: {"from": ["to"]}}));
        quiet("undescribed_parameter", &tools);
        quiet("refused_schema", &tools);
    }
}

#[test]
fn an_empty_schema_is_linted_as_an_object() {
    let empty = with_schema(json!({}));
    quiet("refused_schema", &empty);
    assert_eq!(
        fired(&empty),
        fired(&with_schema(json!({"type": "object"})))
    );
}

#[test]
fn an_alias_is_not_taken_for_an_absent_tool() {
    let text = "Older callers use list_name for this.";
    let mut tools = [taking(
        json!({"basket": {"type": "string", "description": text}}),
    )];
    fires("absent_tool", &tools, "`list_name`");
    tools[0].set_meta("tool-runtime/aliases", json!({"list_name": "basket"}));
    quiet("absent_tool", &tools);
}
