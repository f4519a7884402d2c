//! Particular shapes of the plain form, and that what it leaves out is still enforced.

use serde_json::{Value, json};
use tool_runtime::Registry;
use tool_tests::zoo;

use crate::support::{call, parameter, refusal};

fn registry() -> Registry {
    Registry::new(zoo::tools()).unwrap()
}

fn value_of(tool: &str) -> Value {
    parameter(&registry(), tool, "value").clone()
}

#[track_caller]
fn assert_refused(tool: &str, arguments: Value, words: &str) {
    let text = refusal(&registry(), tool, arguments);
    assert!(text.contains(words), "{text}");
}

#[test]
fn a_nested_struct_is_inlined_with_its_fields_own_words() {
    let ship_to = &value_of("nested_struct")["items"]["properties"]["shipTo"];
    assert_eq!(ship_to["description"], "Where it goes. A postal address.");
    assert_eq!(ship_to["properties"]["city"]["type"], "string");
}

#[test]
fn nested_limits_are_declared_and_enforced() {
    let note = &value_of("nested_struct")["items"]["properties"]["giftNote"];
    assert_eq!(note["maxLength"], 9000);
    for (note, words) in [("a".repeat(9001), "9000"), ("A".into(), "[a-z ]")] {
        let parcel = json!({"shipTo": {"city": "a"}, "giftNote": note, "priority": "low"});
        assert_refused("nested_struct", json!({"value": [parcel]}), words);
    }
}

#[test]
fn the_range_of_the_rust_type_is_enforced_without_a_format() {
    let duration = json!({"value": {"secs": 1, "nanos": 1_u64 << 32}});
    assert_refused("std_duration", duration, "4294967295");
}

#[test]
fn a_format_stays_and_its_type_enforces_it() {
    assert_eq!(
        parameter(&registry(), "formats", "at")["format"],
        "date-time"
    );
    assert_refused("ip_address", json!({"value": "nowhere"}), "- value:");
}

#[test]
fn an_optional_parameter_has_its_plain_type_and_takes_null() {
    let registry = registry();
    let tool = "optional_parameters";
    let folder = json!({"type": "string", "description": "A folder."});
    assert_eq!(*parameter(&registry, tool, "folder"), folder);
    let roasts = &parameter(&registry, tool, "roast")["enum"];
    assert_eq!(*roasts, json!(["light", "dark"]));
    let schema = registry.declaration(tool).unwrap().input_schema();
    assert_eq!(schema.get("required"), None);

    let nulls = json!({"folder": null, "tags": null, "roast": null, "menu": null});
    assert_eq!(call(&registry, tool, nulls.clone()).json(), Some(&nulls));
}

#[test]
fn a_documented_enum_is_one_list_with_its_docs_in_the_description() {
    let description =
        "What to return. How long the beans were roasted. light: Fruity. dark: Smoky.";
    let expected = json!({"type": "string", "enum": ["light", "dark"], "description": description});
    assert_eq!(value_of("documented_enum"), expected);
}

#[test]
fn a_variants_docs_stay_when_anothers_end_the_same() {
    assert_eq!(
        value_of("enum_with_equal_docs")["description"],
        "What to return. flashing_red: Stop. red: Stop."
    );
}

#[test]
fn an_enum_inside_a_newtype_variant_keeps_its_variants_docs() {
    let cash = &value_of("internal_newtype_enum")["anyOf"][2];
    assert_eq!(cash["description"], "How to pay. At the door.");
}

#[test]
fn any_value_lists_the_json_types() {
    let types = ["string", "number", "boolean", "array", "object", "null"];
    let any = json!({"anyOf": types.map(|name| json!({"type": name}))});
    assert_eq!(value_of("any_values")["items"], any);
}

#[test]
fn a_tool_without_parameters_has_empty_properties() {
    let expected = json!({"type": "object", "properties": {}, "additionalProperties": false});
    let registry = registry();
    let declaration = registry.declaration("no_parameters").unwrap();
    assert_eq!(*declaration.input_schema(), expected);
}

#[test]
fn a_map_stays_open_and_keeps_the_schema_of_its_values() {
    let values = &value_of("uuid_map")["additionalProperties"];
    assert_eq!(*values, json!({"type": "boolean"}));
}

#[test]
fn a_wrong_key_of_a_map_is_refused_with_the_enums_names() {
    let wrong = json!({"value": {"burnt": 1}});
    assert_refused("documented_enum_map", wrong, "light, dark");
}

#[test]
fn a_recursive_type_is_a_reference_that_needs_no_escaping() {
    let reference = &value_of("generic_recursive_struct")["anyOf"][0];
    assert_eq!(*reference, json!({"$ref": "#/$defs/Cha_ne_Priority"}));
    let deep = json!({"value": {"item": "low", "next": {"item": "low", "next": {}}}});
    assert_refused("generic_recursive_struct", deep, "value.next.next.item");
}

#[test]
fn a_lifted_enum_enforces_each_variants_fields() {
    let tool = "lifted_struct_with_enum";
    assert_refused(tool, json!({"cents": 1, "method": "card"}), "last4");
    let stray = json!({"cents": 1, "method": "cash", "last4": "1234"});
    assert_refused(tool, stray, "last4");
}

#[test]
fn a_field_that_differs_by_variant_says_which_form_goes_with_which() {
    let registry = registry();
    let forms = &parameter(&registry, "lifted_recursive_enum", "of")["anyOf"];
    let all = "When op is all: Tests that must all pass.";
    assert_eq!(forms[0]["description"], all);
    let not = "When op is not: The test that must fail.";
    assert_eq!(forms[1]["description"], not);
    let wrong_form = json!({"op": "not", "of": 5});
    assert_refused("lifted_recursive_enum", wrong_form, "- of:");
}

#[test]
fn a_field_that_every_variant_needs_is_required_whatever_its_docs() {
    let (registry, tool) = (registry(), "lifted_enum_with_shared_fields");
    let schema = registry.declaration(tool).unwrap().input_schema();
    assert_eq!(schema["required"], json!(["action", "path"]));
    assert_refused(tool, json!({"action": "rename"}), "path");
    assert_refused(tool, json!({"action": "rename", "path": []}), "path");
    assert_refused(tool, json!({"action": "copy", "path": "a"}), "to");
    let null = json!({"action": "copy", "path": "a", "to": null});
    assert_refused(tool, null, "to");
}

#[test]
fn serde_defaults_are_filled_in_except_formatted_strings() {
    let checked = registry().check("serde_defaults", json!({"value": {}}));
    let filled = json!({"value": {"ratio": 0.1, "roast": "dark", "steps": []}});
    assert_eq!(checked.unwrap(), filled);
}

#[test]
fn a_newtypes_pattern_and_the_parameters_are_both_enforced() {
    assert_refused("newtypes", json!({"from": "CDG"}), "^L");
    assert_refused("newtypes", json!({"from": "Lis"}), "[A-Z]{3}");
}

#[test]
fn either_or_groups_are_enforced() {
    let both = json!({"id": 1, "email": "a"});
    assert_refused("either_or", both, "exactly one of");
    assert_refused("either_or", json!({"id": 1}), "at least one of");
}

#[test]
fn a_result_that_is_no_object_has_its_own_schema_and_is_sent_as_text() {
    let registry = registry();
    let schema = registry.declaration("array").unwrap().output_schema();
    assert_eq!(schema.unwrap()["type"], "array");
    let outcome = call(&registry, "array", json!({"value": [1.5, 2.5]}));
    assert_eq!(outcome.text(), "[1.5,2.5]");
}
