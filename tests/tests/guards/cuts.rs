//! For random values and caps, a cut value is within the cap and fits the output schema.

use std::cell::Cell;

use pollster::block_on;
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use serde_json::{Map, Value, json};
use tool_runtime::{Declaration, Outcome, Registry, Tool};

use crate::seeded;

/// A schema, and a value that fits it.
fn described() -> impl Strategy<Value = (Value, Value)> {
    let text = || {
        vec(
            prop::sample::select(&['a', 'é', '"', '\n', '\u{1}', '😀'][..]),
            0..300,
        )
        .prop_map(String::from_iter)
    };
    let leaf = prop_oneof![
        any::<i64>().prop_map(|number| (json!({"type": "integer"}), json!(number))),
        text().prop_map(|text| (json!({"type": "string"}), json!(text))),
        text().prop_map(|text| (
            json!({"type": "string", "minLength": text.chars().count() / 2}),
            json!(text)
        )),
        (1..120_usize).prop_map(|count| (
            json!({"type": "string", "pattern": "^x+$"}),
            json!("x".repeat(count))
        )),
        Just((
            json!({"anyOf": [{"type": "string"}, {"type": "null"}]}),
            Value::Null
        )),
    ];
    leaf.prop_recursive(3, 20, 4, |inner| {
        prop_oneof![
            (inner.clone(), 0..12_usize, 0..3_usize).prop_map(|((schema, value), more, least)| {
                (
                    json!({"type": "array", "items": schema, "minItems": least}),
                    vec![value; least + more].into(),
                )
            }),
            (inner.clone(), 0..8).prop_map(|((schema, value), count)| {
                let entries: Map<_, _> = (0..count)
                    .map(|key| (format!("k{key}"), value.clone()))
                    .collect();
                (
                    json!({"type": "object", "additionalProperties": schema}),
                    entries.into(),
                )
            }),
            vec(inner.clone(), 1..3).prop_map(|items| {
                let (schemas, values): (Vec<_>, Vec<_>) = items.into_iter().unzip();
                (
                    json!({"type": "array", "minItems": schemas.len(), "prefixItems": schemas}),
                    values.into(),
                )
            }),
            btree_map("[a-e]", inner, 0..4).prop_map(|fields| {
                let (schemas, values): (Map<_, _>, Map<_, _>) = fields
                    .into_iter()
                    .map(|(name, (schema, value))| ((name.clone(), schema), (name, value)))
                    .unzip();
                let required: Vec<_> = schemas.keys().collect();
                (
                    json!({"type": "object", "required": required, "properties": schemas}),
                    values.into(),
                )
            }),
        ]
    })
}

fn returning(schema: &Value, value: &Value, cap: usize) -> Outcome {
    let declaration = Declaration::new("get", "Get it.", json!({"type": "object"}))
        .with_output_schema(schema.clone());
    let value = value.clone();
    let tool = Tool::dynamic(declaration, move |(), _| {
        std::future::ready(Ok(value.clone()))
    });
    let registry = Registry::builder()
        .tools(tool)
        .max_output(cap)
        .build()
        .unwrap();
    block_on(registry.call(&(), "get", "{}"))
}

#[test]
fn a_cut_value_is_within_the_cap_and_fits_the_schema() {
    let (as_json, as_text) = (Cell::new(0), Cell::new(0));
    let cases = seeded(600).run(
        &(described(), prop_oneof![5..100_usize, 100..1500_usize]),
        |((schema, value), cap)| {
            let outcome = returning(&schema, &value, cap);
            let whole = value
                .as_str()
                .map_or_else(|| value.to_string(), str::to_owned);
            if whole.chars().count() <= cap {
                prop_assert_eq!(outcome.json(), Some(&value));
                return Ok(());
            }
            let (shown, note) = outcome.text().rsplit_once('\n').unwrap();
            prop_assert!(shown.chars().count() <= cap && note.starts_with("Cut to fit. Missing: "));
            let Some(cut) = outcome.json() else {
                as_text.set(as_text.get() + 1);
                return Ok(());
            };
            as_json.set(as_json.get() + 1);
            prop_assert!(jsonschema::is_valid(&schema, cut));
            prop_assert_eq!(
                cut,
                &if value.is_string() {
                    shown.into()
                } else {
                    serde_json::from_str::<Value>(shown).unwrap()
                }
            );
            Ok(())
        },
    );
    cases.unwrap();
    assert!(
        as_json.get() > 150 && as_text.get() > 20,
        "{as_json:?} {as_text:?}"
    );
}

#[test]
fn items_go_before_strings_and_one_item_stays_if_it_can() {
    let long = "x".repeat(200);
    let cut = |value: Value, cap| returning(&json!({}), &value, cap).json().cloned().unwrap();
    assert_eq!(
        cut(json!({"note": long, "rows": vec![1; 500]}), 226),
        json!({"note": long, "rows": [1, 1, 1]})
    );
    let one = cut(
        json!([{"id": "a", "text": long}, {"id": "b", "text": long}]),
        100,
    );
    assert_eq!(
        (one.as_array().unwrap().len(), &one[0]["id"]),
        (1, &json!("a"))
    );
    assert!(one[0]["text"].as_str().unwrap().contains('…'));
}

#[test]
fn a_value_that_its_schema_does_not_let_be_cut_is_sent_as_text() {
    let outcome = returning(
        &json!({"type": "array", "minItems": 100}),
        &json!(vec![1; 100]),
        10,
    );
    assert_eq!(
        (outcome.text().lines().next(), outcome.json()),
        (Some("[1,1,1…,1]"), None)
    );
}
