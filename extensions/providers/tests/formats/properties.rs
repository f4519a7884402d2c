//! Seeded properties. The reference here works forwards, from declared arguments to lowered ones,
//! and shares no code with the library.

use proptest::prelude::{Rng, RngExt};
use proptest::test_runner::{RngAlgorithm, TestRng};
use serde_json::{Map, Value, json};
use tool_providers::{Format, Wire};

use crate::declarations::foreign;
use crate::support::*;
use crate::vendor::{SAID, chunks, response};

fn dice() -> TestRng {
    TestRng::from_seed(RngAlgorithm::ChaCha, &[7; 32])
}

fn pick<'a, T>(dice: &mut TestRng, all: &'a [T]) -> &'a T {
    &all[dice.next_u32() as usize % all.len()]
}

fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

fn entries(value: &Value) -> impl Iterator<Item = (&String, &Value)> {
    value.as_object().into_iter().flatten()
}

/// Gemini's spelling as JSON Schema.
fn standard(schema: &Value) -> Value {
    match schema {
        Value::Array(all) => all.iter().map(standard).collect(),
        Value::Object(node) => {
            let mut node: Map<_, _> = node
                .iter()
                .map(|(key, value)| (key.clone(), standard(value)))
                .collect();
            if let Some(Value::String(kind)) = node.get_mut("type") {
                kind.make_ascii_lowercase();
            }
            if node.remove("nullable").is_some() {
                json!({"anyOf": [node, {"type": "null"}]})
            } else {
                node.into()
            }
        }
        other => other.clone(),
    }
}

/// A value for a lowered schema, and what it means. The meaning is read from what the model is told.
fn invent(dice: &mut TestRng, root: &Value, schema: &Value, depth: usize) -> (Value, Value) {
    let same = |value: Value| (value.clone(), value);
    let told = |schema: &Value, words: &str| {
        schema["description"]
            .as_str()
            .is_some_and(|text| text.contains(words))
    };
    if depth > 14 {
        return same(Value::Null);
    }
    if let Some(pointer) = schema["$ref"].as_str() {
        return invent(dice, root, root.pointer(&pointer[1..]).unwrap(), depth + 1);
    }
    if let Some(branches) = schema["anyOf"].as_array().or(schema["oneOf"].as_array()) {
        let branch = pick(dice, branches);
        return invent(dice, root, branch, depth + 1);
    }
    if let Some(values) = schema["enum"].as_array() {
        return same(pick(dice, values).clone());
    }
    match schema["type"].as_str().unwrap_or("null") {
        "object" => {
            let (mut sent, mut meant) = (Map::new(), Map::new());
            for (name, property) in entries(&schema["properties"]) {
                if list(&schema["required"]).contains(&json!(name)) || dice.random_bool(0.5) {
                    let (value, meaning) = invent(dice, root, property, depth + 1);
                    if !(value.is_null() && told(property, "Send null to omit it.")) {
                        meant.insert(name.clone(), meaning);
                    }
                    sent.insert(name.clone(), value);
                }
            }
            if schema["additionalProperties"].is_object() {
                let (value, meaning) =
                    invent(dice, root, &schema["additionalProperties"], depth + 1);
                sent.insert("other".into(), value);
                meant.insert("other".into(), meaning);
            }
            (sent.into(), meant.into())
        }
        "array" => {
            let count = schema["minItems"]
                .as_u64()
                .unwrap_or(*pick(dice, &[0, 1, 2])) as usize;
            let items = (0..count).map(|n| {
                invent(
                    dice,
                    root,
                    schema["prefixItems"].get(n).unwrap_or(&schema["items"]),
                    depth + 2,
                )
            });
            let (mut sent, meant): (Vec<_>, Vec<_>) = items.unzip();
            if schema["items"]["required"] != json!(["key", "value"]) {
                return (sent.into(), meant.into());
            }
            let pairs = sent
                .iter_mut()
                .zip(meant)
                .enumerate()
                .map(|(n, (pair, meaning))| {
                    *pair = json!({"key": n.to_string(), "value": pair["value"]});
                    (n.to_string(), meaning["value"].clone())
                });
            let map = pairs.collect();
            (sent.into(), map)
        }
        "string" => same(json!(pick(
            dice,
            &["a", "", "null", "é\"\\\n🦀", "LHR", "tea"]
        ))),
        "integer" => same(json!(pick(dice, &[0, 1, 7, u64::MAX]))),
        "number" => same(json!(pick(dice, &[0.0, 0.1, 2.0]))),
        "boolean" => same(json!(dice.random_bool(0.5))),
        _ => same(schema["const"].clone()),
    }
}

/// Gives properties the declared names that the losses list.
fn declared(value: &Value, wire: &Wire) -> Value {
    let name = |key: &String| {
        let told = |loss: &tool_providers::Loss| {
            Some(
                loss.to_string()
                    .split_once(": ")?
                    .1
                    .strip_suffix(&format!(" is sent as {key}"))?
                    .to_owned(),
            )
        };
        wire.losses().iter().find_map(told).unwrap_or(key.clone())
    };
    match value {
        Value::Array(all) => all.iter().map(|item| declared(item, wire)).collect(),
        Value::Object(all) => all
            .iter()
            .map(|(key, value)| (name(key), declared(value, wire)))
            .collect(),
        other => other.clone(),
    }
}

#[test]
fn arguments_valid_under_a_lowered_schema_keep_their_meaning() {
    let (mut dice, mut valid, mut undone, mut accepted) = (dice(), 0, 0, 0);
    for declaration in zoo().declarations().iter().chain(&foreign()) {
        let original = jsonschema::validator_for(declaration.input_schema()).unwrap();
        for &format in Format::ALL {
            let wire = wire(format, declaration);
            let lowered = if schema(&wire).is_null() {
                json!({"type": "object"})
            } else {
                standard(schema(&wire))
            };
            let validator = jsonschema::validator_for(&lowered).unwrap();
            for _ in 0..20 {
                let (sent, meant) = invent(&mut dice, &lowered, &lowered, 0);
                if !validator.is_valid(&sent) {
                    continue;
                }
                let back: Value = call(&wire, &sent.to_string())
                    .arguments()
                    .to_string()
                    .parse()
                    .unwrap();
                assert_eq!(
                    back,
                    declared(&meant, &wire),
                    "{format} {}: {sent}",
                    declaration.name()
                );
                let fits = original.is_valid(&back);
                assert!(
                    fits || !wire.losses().is_empty(),
                    "{format} {} lists no loss: {back}",
                    declaration.name()
                );
                valid += 1;
                undone += usize::from(back != sent);
                accepted += usize::from(fits);
            }
        }
    }
    println!("{valid} valid, {undone} undone, {accepted} valid as declared");
    assert!(valid > 10_000 && undone > 500 && accepted > 9_000);
}

#[test]
fn chunks_split_anywhere_give_the_whole_response() {
    let (mut dice, zoo) = (dice(), zoo());
    let samples: Vec<_> = tool_tests::zoo::calls()
        .into_iter()
        .map(|(name, value)| (name, format!("{value:#}")))
        .collect();
    for &format in Format::ALL {
        let wire = Wire::new(format, zoo.declarations()).unwrap();
        for _ in 0..100 {
            let calls: Vec<_> = (0..dice.random_range(1..4))
                .map(|_| pick(&mut dice, &samples))
                .map(|(name, text)| (*name, text.as_str()))
                .collect();
            let sizes: Vec<_> = (0..7).map(|_| dice.random_range(1..9)).collect();
            let mut stream = wire.stream();
            let said: String = chunks(format, &calls, &sizes)
                .iter()
                .map(|chunk| stream.push(chunk).unwrap())
                .collect();
            let (gathered, whole) = (stream.finish().unwrap(), response(format, &calls));
            assert_eq!(gathered, whole, "{format}");
            assert_eq!(
                parts(&wire.calls(&gathered).unwrap()),
                parts(&wire.calls(&whole).unwrap())
            );
            assert_eq!(said, if format == Format::Mcp { "" } else { SAID });
        }
    }
}

/// Replaces one part of the value with something of any type.
fn damage(dice: &mut TestRng, value: &mut Value) {
    let mut parts: Vec<_> = match value {
        Value::Array(all) => all.iter_mut().collect(),
        Value::Object(all) => all.values_mut().collect(),
        _ => Vec::new(),
    };
    if parts.is_empty() || dice.random_bool(0.15) {
        *value = pick(
            dice,
            &[
                json!(null),
                json!(-1),
                json!("#"),
                json!([]),
                json!([1]),
                json!({}),
                json!(true),
            ],
        )
        .clone();
    } else {
        let place = dice.random_range(0..parts.len());
        damage(dice, parts[place]);
    }
}

#[test]
fn damaged_input_is_an_error_or_can_be_answered() {
    let (mut dice, zoo, mut refused) = (dice(), zoo(), 0);
    let tools = [zoo.declarations(), &foreign()].concat();
    for &format in Format::ALL {
        for _ in 0..300 {
            let mut tool = json!(pick(&mut dice, &tools));
            damage(&mut dice, &mut tool["inputSchema"]);
            let Ok(wire) = Wire::new(format, &[serde_json::from_value(tool.clone()).unwrap()])
            else {
                continue;
            };
            let calls = [(
                tool["name"].as_str().unwrap(),
                r#"{"value": [{"key": "a", "value": null}]}"#,
            )];
            let (mut whole, mut chunks) = (
                response(format, &calls),
                json!(chunks(format, &calls, &[20])),
            );
            damage(&mut dice, &mut whole);
            damage(&mut dice, &mut chunks);
            let mut stream = wire.stream();
            list(&chunks)
                .iter()
                .for_each(|chunk| drop(stream.push(chunk)));
            for response in stream.finish().into_iter().chain([whole]) {
                match wire.calls(&response) {
                    Ok(calls) => assert!(wire.reply(&response, &run(&zoo, calls)).is_ok()),
                    Err(_) => refused += 1,
                }
            }
        }
    }
    assert!(refused > 500);
}
