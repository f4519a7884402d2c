//! Real calls, bent by each slip at each place where it can happen.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::support::{call, echo, same};

/// The slip, the text that is sent, and the arguments that were meant.
type Bend = (&'static str, String, Value);

fn close(schema: &mut Value) {
    if let Some(items) = schema.get_mut("items") {
        close(items);
    }
    if let Some(Value::Object(properties)) = schema.get_mut("properties") {
        properties.values_mut().for_each(close);
        schema["additionalProperties"] = false.into();
    }
}

fn respellings(name: &str) -> Vec<String> {
    let separated = |separator: &str| {
        let letters: Vec<char> = name.chars().collect();
        let is_letter = |index: usize| letters.get(index).is_some_and(|c| c.is_alphabetic());
        let pieces = letters.iter().enumerate().map(|(index, c)| {
            let between =
                "_- ".contains(*c) && is_letter(index.wrapping_sub(1)) && is_letter(index + 1);
            if between {
                separator.to_owned()
            } else {
                c.to_string()
            }
        });
        pieces.collect()
    };
    let mut all = vec![name.to_ascii_uppercase(), name.to_ascii_lowercase()];
    all.extend(["", "_", "-", " "].map(separated));
    all.sort();
    all.dedup();
    all.retain(|other| other != name);
    all
}

/// Each way to send `value` with one slip in it.
fn slips(value: &Value, schema: &Value) -> Vec<(&'static str, Value)> {
    let mut bent = Vec::new();
    match value {
        Value::Null => {}
        Value::Number(number) => bent.push(("quoted number", number.to_string().into())),
        Value::Bool(flag) => {
            let spellings = if *flag {
                ["true", "True"]
            } else {
                ["false", "False"]
            };
            bent.extend(spellings.map(|text| ("quoted boolean", text.into())));
        }
        Value::String(text) => {
            let integer = text
                .parse::<i64>()
                .ok()
                .filter(|integer| integer.to_string() == *text);
            bent.extend(integer.map(|integer| ("integer for a string", integer.into())));
            if schema.get("enum").is_some() {
                bent.extend(
                    respellings(text)
                        .into_iter()
                        .map(|text| ("enum spelling", text.into())),
                );
            }
        }
        Value::Array(items) => {
            bent.push(("list as a string", value.to_string().into()));
            if let [only] = items.as_slice() {
                bent.push(("one item for a list", only.clone()));
            }
            for (index, item) in items.iter().enumerate() {
                for (slip, item) in slips(item, &schema["items"]) {
                    let mut copy = value.clone();
                    copy[index] = item;
                    bent.push((slip, copy));
                }
            }
        }
        Value::Object(members) => {
            bent.push(("object as a string", value.to_string().into()));
            let with = |key: &str, member: Value| {
                let mut copy = value.clone();
                copy[key] = member;
                copy
            };
            for (key, property) in schema["properties"].as_object().into_iter().flatten() {
                let Some(member) = members.get(key) else {
                    bent.push(("null for omitted", with(key, Value::Null)));
                    bent.extend(
                        ["", "null"].map(|blank| ("blank for omitted", with(key, blank.into()))),
                    );
                    continue;
                };
                bent.extend(
                    slips(member, property)
                        .into_iter()
                        .map(|(slip, member)| (slip, with(key, member))),
                );
                for spelling in respellings(key)
                    .iter()
                    .filter(|spelling| !members.contains_key(*spelling))
                {
                    let mut copy = with(spelling, member.clone());
                    copy.as_object_mut().unwrap().remove(key);
                    bent.push(("key spelling", copy));
                }
            }
        }
    }
    bent
}

fn bends(arguments: &Value, schema: &Value) -> Vec<Bend> {
    let text = arguments.to_string();
    let mut texts = vec![
        ("code fence", format!("```json\n{arguments:#}\n```")),
        ("wrapper", json!({"arguments": arguments}).to_string()),
    ];
    if text != "{}" {
        texts.push(("trailing comma", format!("{},}}", &text[..text.len() - 1])));
    }
    let inner = slips(arguments, schema).into_iter();
    texts.extend(inner.map(|(slip, value)| {
        (
            if value.is_string() {
                "encoded twice"
            } else {
                slip
            },
            value.to_string(),
        )
    }));
    let mut bends: Vec<Bend> = texts
        .into_iter()
        .map(|(slip, text)| (slip, text, arguments.clone()))
        .collect();
    // These two slips need calls that the data lacks: one with no arguments, one with a line break.
    bends.extend(["", "null"].map(|text| ("empty arguments", text.to_owned(), json!({}))));
    if text.contains(' ') {
        let meant = serde_json::from_str(&text.replacen(' ', "\\n", 1)).unwrap();
        bends.push(("raw newline", text.replacen(' ', "\n", 1), meant));
    }
    bends
}

/// Bends each call, and prints how each slip fared. Gives the slips that were tried.
fn assert_restored_or_refused(calls: Vec<(Value, Value)>) -> Vec<&'static str> {
    // For each slip: restored, and refused.
    let mut tally = BTreeMap::<&str, [u32; 2]>::new();
    let mut misread = Vec::new();
    for (mut schema, arguments) in calls {
        close(&mut schema);
        let oracle = jsonschema::validator_for(&schema).unwrap();
        let registry = echo(schema.clone(), true).unwrap();
        for (slip, text, meant) in bends(&arguments, &schema) {
            let still_valid = serde_json::from_str(&text).is_ok_and(|sent| oracle.is_valid(&sent));
            if still_valid || !oracle.is_valid(&meant) {
                continue;
            }
            let outcome = call(&registry, "echo", &text);
            tally.entry(slip).or_default()[usize::from(outcome.is_error())] += 1;
            if !outcome.is_error() && !outcome.json().is_some_and(|value| same(value, &meant)) {
                misread.push(format!("{text} ran as {}, not {meant}", outcome.text()));
            }
        }
    }
    let all = tally
        .values()
        .fold([0, 0], |all, one| [all[0] + one[0], all[1] + one[1]]);
    let share =
        |[restored, refused]: [u32; 2]| 100.0 * f64::from(restored) / f64::from(restored + refused);
    for (slip, counts) in tally.iter().chain([(&"all", &all)]) {
        println!(
            "{slip}: {} restored, {} refused, {:.2}%",
            counts[0],
            counts[1],
            share(*counts)
        );
    }
    assert!(misread.is_empty(), "{}", misread.join("\n"));
    assert!(share(all) >= 95.0);
    tally.into_keys().collect()
}

/// A value for `schema`, with every property or only the required ones.
fn made_up(schema: &Value, full: bool) -> Value {
    if let Some(branch) = schema["oneOf"].get(0).or(schema["anyOf"].get(0)) {
        return made_up(branch, full);
    }
    match schema["type"].get(0).unwrap_or(&schema["type"]).as_str() {
        _ if schema["enum"].is_array() => schema["enum"][0].clone(),
        Some("integer" | "number") => schema.get("minimum").cloned().unwrap_or(json!(3)),
        Some("boolean") => full.into(),
        Some("array") => json!([made_up(&schema["items"], full)]),
        Some("object") => {
            let required = schema["required"].as_array().cloned().unwrap_or_default();
            let properties = schema["properties"].as_object().into_iter().flatten();
            let wanted = properties.filter(|(key, _)| full || required.contains(&json!(key)));
            wanted
                .map(|(key, property)| (key, made_up(property, full)))
                .collect()
        }
        _ => json!(if full { "two words" } else { "17" }),
    }
}

#[test]
#[ignore = "needs the test data"]
fn with_data_a_bent_recorded_call_comes_back_as_it_was_meant_or_is_refused() {
    let mut calls = Vec::new();
    for request in super::requests() {
        for call in request.calls.into_iter().filter(|call| call.valid) {
            let tool = request
                .tools
                .iter()
                .find(|tool| tool.name() == call.name)
                .unwrap();
            calls.push((tool.input_schema().clone(), call.arguments));
        }
    }
    // All but empty arguments: each of these tools has a required parameter.
    assert_eq!(assert_restored_or_refused(calls).len(), 15);
}

#[test]
#[ignore = "needs the test data"]
fn with_data_a_bent_call_to_githubs_tools_comes_back_as_it_was_meant_or_is_refused() {
    let tools = super::github_tools();
    let schemas = tools.iter().map(|tool| tool.input_schema());
    let calls = schemas
        .flat_map(|schema| [false, true].map(|full| (schema.clone(), made_up(schema, full))));
    assert_eq!(assert_restored_or_refused(calls.collect()).len(), 16);
}
