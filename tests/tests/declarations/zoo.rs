//! What must hold for every tool of the zoo.

use serde_json::{Map, Value, json};
use tool_runtime::{Declaration, Registry};
use tool_tests::{reviewed, zoo};

use crate::support::call;

type Keywords = Map<String, Value>;

fn registry() -> Registry {
    Registry::new(zoo::tools()).unwrap()
}

/// `schema` and every schema in it, found by position.
fn all_in(schema: &Value) -> Vec<&Keywords> {
    let keywords = schema.as_object().expect("a schema is never a boolean");
    let children = keywords.iter().flat_map(|(name, value)| match &**name {
        "properties" | "patternProperties" | "$defs" => {
            value.as_object().unwrap().values().collect()
        }
        "anyOf" | "oneOf" | "allOf" | "prefixItems" => value.as_array().unwrap().iter().collect(),
        "additionalProperties" if *value == false => vec![],
        "items" | "additionalProperties" | "not" | "propertyNames" => vec![value],
        _ => vec![],
    });
    std::iter::once(keywords)
        .chain(children.flat_map(all_in))
        .collect()
}

fn roots(declaration: &Declaration) -> [&Value; 2] {
    let output = declaration.output_schema().unwrap();
    [declaration.input_schema(), output]
}

/// Asserts `holds` of every schema, in the inputs and in the outputs.
#[track_caller]
fn everywhere(holds: impl Fn(&Keywords) -> bool) {
    for declaration in registry().declarations() {
        for schema in roots(declaration).into_iter().flat_map(all_in) {
            assert!(holds(schema), "{}: {}", declaration.name(), json!(schema));
        }
    }
}

/// An omitted `Option` comes back as null, so those are not compared.
fn without_unsent_nulls(result: &Value, sent: &Value) -> Value {
    match result {
        Value::Object(members) => members
            .iter()
            .filter(|(key, value)| !value.is_null() || sent.get(key).is_some())
            .map(|(key, value)| (key, without_unsent_nulls(value, &sent[key])))
            .collect(),
        _ => result.clone(),
    }
}

#[test]
fn declarations_are_as_reviewed() {
    reviewed("zoo", zoo::tools());
}

#[test]
fn every_tool_has_a_good_call() {
    let mut called: Vec<_> = zoo::calls().into_iter().map(|(name, _)| name).collect();
    called.dedup();
    let registry = registry();
    let declared = registry.declarations().iter().map(Declaration::name);
    assert_eq!(called, declared.collect::<Vec<_>>());
}

#[test]
fn good_calls_come_back_unchanged() {
    let registry = registry();
    let changed = zoo::calls().into_iter().filter_map(|(name, arguments)| {
        let outcome = call(&registry, name, arguments.clone());
        let sent = arguments.get("value").unwrap_or(&arguments);
        let result = outcome.json().map(|json| without_unsent_nulls(json, sent));
        (result.as_ref() != Some(sent) || !outcome.repairs().is_empty())
            .then(|| format!("{name} {arguments}: {}", outcome.text()))
    });
    assert_eq!(changed.collect::<Vec<_>>(), [""; 0]);
}

#[test]
fn another_validator_accepts_the_calls_and_their_results() {
    let registry = registry();
    for (name, arguments) in zoo::calls() {
        let outcome = call(&registry, name, arguments.clone());
        let values = [&arguments, outcome.json().expect(name)];
        let schemas = roots(registry.declaration(name).unwrap());
        for (schema, value) in schemas.into_iter().zip(values) {
            let validator = jsonschema::draft202012::new(schema).expect(name);
            assert!(validator.is_valid(value), "{name}: {value}");
        }
    }
}

#[test]
fn the_root_is_a_closed_object_with_properties_and_never_a_union() {
    for declaration in registry().declarations() {
        let mut root = declaration.input_schema().as_object().unwrap().clone();
        assert!(root["properties"].is_object());
        root.retain(|name, _| !["properties", "required", "$defs"].contains(&&**name));
        let rest = json!({"type": "object", "additionalProperties": false});
        assert_eq!(json!(root), rest, "{}", declaration.name());
    }
}

#[test]
fn only_plain_keywords_are_published() {
    let plain = "type enum format pattern minimum maximum exclusiveMaximum minLength maxLength \
        prefixItems items minItems maxItems uniqueItems properties patternProperties required \
        additionalProperties anyOf oneOf allOf not const default examples description $ref $defs";
    everywhere(|schema| {
        let known = |name: &String| plain.split(' ').any(|plain| plain == name);
        schema.keys().all(known)
    });
}

#[test]
fn no_schema_is_a_boolean_or_says_nothing() {
    let constraints = ["type", "enum", "const", "anyOf", "oneOf", "$ref", "pattern"];
    everywhere(|schema| constraints.iter().any(|name| schema.contains_key(*name)));
}

#[test]
fn a_type_is_never_a_list() {
    everywhere(|schema| schema.get("type").is_none_or(Value::is_string));
}

#[test]
fn numbers_have_no_format() {
    everywhere(|schema| !schema.contains_key("format") || schema["type"] == "string");
}

#[test]
fn enums_list_neither_null_nor_a_blank() {
    everywhere(|schema| {
        let mut values = schema.get("enum").into_iter().flat_map(Value::as_array);
        values.all(|values| values.iter().all(|value| !value.is_null() && value != ""))
    });
}

#[test]
fn a_reference_stands_alone() {
    everywhere(|schema| !schema.contains_key("$ref") || schema.len() == 1);
}

#[test]
fn required_names_are_properties() {
    everywhere(|schema| {
        let required = schema.get("required").and_then(Value::as_array);
        required.is_none_or(|names| {
            let declared = |name: &Value| schema["properties"].get(name.as_str().unwrap());
            !names.is_empty() && names.iter().all(|name| declared(name).is_some())
        })
    });
}

#[test]
fn only_recursive_types_are_defined_and_each_definition_is_used() {
    for declaration in registry().declarations() {
        let name = declaration.name();
        let holds_a_menu = ["optional_parameters", "internal_newtype_enum"].contains(&name);
        for root in roots(declaration) {
            let references = all_in(root).into_iter().filter_map(|it| it.get("$ref"));
            let used: std::collections::HashSet<_> = references.collect();
            let defined = root["$defs"].as_object().map_or(0, Map::len);
            assert_eq!(used.len(), defined, "{name}");
            assert!(defined == 0 || name.contains("recursive") || holds_a_menu);
        }
    }
}

#[test]
fn input_structs_are_closed_at_every_depth() {
    for declaration in registry().declarations() {
        for schema in all_in(declaration.input_schema()) {
            let says = schema.contains_key("additionalProperties");
            assert!(says || !schema.contains_key("properties"), "{schema:?}");
        }
    }
}

#[test]
fn a_partly_documented_enum_is_in_source_order_wherever_it_is() {
    let source = json!(["urgent", "high", "normal", "low"]);
    everywhere(|schema| {
        let values = schema.get("enum").and_then(Value::as_array);
        values.is_none_or(|values| !values.contains(&source[0]) || json!(values) == source)
    });
}

#[test]
fn two_builds_give_the_same_bytes() {
    let bytes = || serde_json::to_string(registry().declarations()).unwrap();
    assert_eq!(bytes(), bytes());
}

#[test]
fn declarations_survive_serialization() {
    let registry = registry();
    let text = serde_json::to_string(registry.declarations()).unwrap();
    let read: Vec<Declaration> = serde_json::from_str(&text).unwrap();
    assert_eq!(read, registry.declarations());
    assert_eq!(serde_json::to_string(&read).unwrap(), text);
}
