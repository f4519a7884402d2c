//! Slips in keys and values: those with one reading run, and the rest are refused with the fix.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tool_runtime::RepairKind::*;
use tool_runtime::{Registry, Tools, tool, tools};

use crate::support::{call, refuses, runs};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Roast {
    Light,
    ExtraDark,
}

#[derive(Serialize, Deserialize, JsonSchema)]
enum Unit {
    #[serde(rename = "mW")]
    Milliwatt,
    #[serde(rename = "kW")]
    Kilowatt,
}

#[derive(Serialize, Deserialize, JsonSchema)]
struct Guest {
    full_name: String,
    age: u8,
}

/// Book seats.
#[tool(writes, allow(missing_docs))]
fn book(seats: u8, rows: Vec<u8>, aisle: bool) -> Value {
    json!([seats, rows, aisle])
}

/// Invite guests.
#[tool(writes, allow(missing_docs))]
fn invite(guests: Vec<Guest>) -> Vec<Guest> {
    guests
}

/// Set labels.
#[tool(writes, allow(missing_docs))]
fn label(labels: Vec<String>) -> Vec<String> {
    labels
}

/// Store any value.
#[tool(writes, allow(missing_docs))]
fn put(value: Value) -> Value {
    json!([value])
}

/// Brew coffee.
#[tool(writes, allow(missing_docs))]
fn brew(roast: Roast) -> Value {
    json!([roast])
}

/// Remove old files.
#[tool(destructive, allow(missing_docs))]
fn purge(dry_run: Option<bool>, ages: Option<BTreeMap<String, u8>>) -> Value {
    json!([dry_run, ages])
}

/// Find tasks.
#[tool(read_only, allow(missing_docs))]
fn find(rank: Option<u8>, due: Option<NaiveDate>, note: Option<String>) -> Value {
    json!([rank, due, note])
}

/// Close the tasks that match.
#[tool(writes, allow(missing_docs))]
fn close(rank: Option<u8>, due: Option<NaiveDate>, labels: Option<Vec<u8>>) -> Value {
    json!([rank, due, labels])
}

/// Set the power.
#[tool(writes, allow(missing_docs))]
fn power(#[arg(exact)] unit: Unit, #[arg(exact)] steps: Vec<u8>, channel: u8) -> Value {
    json!([unit, steps, channel])
}

fn tools() -> Tools {
    tools![book, invite, label, put, brew, purge, find, close, power]
}

fn registry() -> Registry {
    Registry::new(tools()).unwrap()
}

#[test]
fn declarations() {
    tool_tests::reviewed("repairs", tools());
}

#[test]
fn values_sent_as_strings_are_read() {
    runs(
        &registry(),
        "book",
        r#"{"seats":"2","rows":"[4,5]","aisle":"false"}"#,
        json!([2, [4, 5], false]),
        &[Quoted, EncodedJson, Quoted],
    );
    runs(
        &registry(),
        "book",
        r#"{"seats":2,"rows":4,"aisle":"True"}"#,
        json!([2, [4], true]),
        &[SingleItem, Quoted],
    );
}

#[test]
fn repairs_reach_any_depth_and_each_is_listed() {
    let outcome = call(
        &registry(),
        "invite",
        r#"{"guests":[{"fullName":7,"age":"30"},"{\"full_name\":\"Bo\",\"age\":4}"]}"#,
    );
    assert_eq!(
        outcome.json(),
        Some(&json!([{"full_name": "7", "age": 30}, {"full_name": "Bo", "age": 4}]))
    );
    assert_eq!(
        outcome
            .repairs()
            .iter()
            .map(ToString::to_string)
            .collect::<Vec<_>>(),
        [
            "guests[0].full_name: respelt the key",
            "guests[0].full_name: read an integer as a string",
            "guests[0].age: removed the quotes",
            "guests[1]: decoded JSON that was sent as a string",
        ]
    );
}

#[test]
fn a_doubtful_scalar_is_refused() {
    let digits = "is not an integer from 0 to 255. Write plain digits, with no quotes, separators, units or leading zeros.";
    refuses(
        &registry(),
        "find",
        &[
            (r#"{"rank":"1,000"}"#, &format!(r#"rank: "1,000" {digits}"#)),
            (r#"{"rank":"007"}"#, &format!(r#"rank: "007" {digits}"#)),
            (
                r#"{"note":1.10}"#,
                "note: 1.1 is not a string. Put it in double quotes.",
            ),
        ],
    );
    refuses(
        &registry(),
        "purge",
        &[
            (
                r#"{"dry_run":"yes"}"#,
                r#"dry_run: "yes" is not true or false."#,
            ),
            (r#"{"dry_run":1}"#, "dry_run: 1 is not true or false."),
        ],
    );
}

#[test]
fn one_valid_item_is_a_list_but_doubtful_text_is_not() {
    runs(
        &registry(),
        "label",
        r#"{"labels":"bug"}"#,
        json!(["bug"]),
        &[SingleItem],
    );
    for text in ["a, b", "", " ", "null", "[a, b]", "{a"] {
        let said = format!(
            "labels: {text:?} is not a list (each item a string). Write a JSON list, as in [first, second]."
        );
        refuses(
            &registry(),
            "label",
            &[(&json!({"labels": text}).to_string(), &said)],
        );
    }
}

#[test]
fn a_string_for_any_value_stays_a_string() {
    let registry = registry();
    runs(&registry, "put", r#"{"value":"[3]"}"#, json!(["[3]"]), &[]);
    let declared = &registry.declaration("put").unwrap().input_schema()["properties"]["value"];
    assert!(
        declared["anyOf"]
            .as_array()
            .unwrap()
            .iter()
            .all(|form| form["type"].is_string())
    );
}

#[test]
fn an_enum_value_may_differ_in_case_and_separators_only() {
    for spelling in ["EXTRA_DARK", "ExtraDark", "extra-dark", "Extra dark"] {
        runs(
            &registry(),
            "brew",
            &json!({"roast": spelling}).to_string(),
            json!(["extra_dark"]),
            &[ValueSpelling],
        );
    }
    refuses(
        &registry(),
        "brew",
        &[
            (
                r#"{"roast":"dark"}"#,
                r#"roast: "dark" is not one of light, extra_dark. Did you mean "extra_dark"?"#,
            ),
            (
                r#"{"roast":"_light"}"#,
                r#"roast: "_light" is not one of light, extra_dark. Did you mean "light"?"#,
            ),
        ],
    );
}

#[test]
fn a_key_is_respelt_or_refused_and_never_dropped() {
    runs(
        &registry(),
        "purge",
        r#"{"dryRun":true}"#,
        json!([true, null]),
        &[KeySpelling],
    );
    refuses(
        &registry(),
        "purge",
        &[
            (
                r#"{"preview":true}"#,
                "preview: is not a known parameter. The parameters are dry_run, ages.",
            ),
            (
                r#"{"dry_rn":true}"#,
                r#"dry_rn: is not a known parameter. Did you mean "dry_run"? The parameters are dry_run, ages."#,
            ),
            (
                r#"{"dryRun":true,"dry_run":false}"#,
                r#"dryRun: repeats "dry_run". Give it once, spelt that way."#,
            ),
        ],
    );
}

#[test]
fn map_keys_are_left_alone() {
    runs(
        &registry(),
        "purge",
        r#"{"ages":{"dryRun":"1","Ages":2}}"#,
        json!([null, {"dryRun": 1, "Ages": 2}]),
        &[Quoted],
    );
}

#[test]
fn on_a_read_a_blank_is_omitted_where_it_is_invalid() {
    runs(
        &registry(),
        "find",
        r#"{"rank":"","due":"null","note":""}"#,
        json!([null, null, ""]),
        &[Placeholder; 2],
    );
    runs(
        &registry(),
        "find",
        r#"{"rank":null,"due":null,"note":"null"}"#,
        json!([null, null, "null"]),
        &[],
    );
}

#[test]
fn on_a_write_a_blank_is_refused() {
    refuses(
        &registry(),
        "close",
        &[
            (
                r#"{"rank":""}"#,
                r#"rank: "" is not an integer from 0 to 255. If you have no value, omit it."#,
            ),
            (
                r#"{"due":"null"}"#,
                r#"due: "null" is not a date as YYYY-MM-DD, such as "2025-03-31". If you have no value, omit it."#,
            ),
            (
                r#"{"labels":""}"#,
                r#"labels: "" is not a list (each item an integer from 0 to 255). If you have no value, omit it."#,
            ),
        ],
    );
}

#[test]
fn an_exact_parameter_is_never_repaired_but_its_neighbour_is() {
    runs(
        &registry(),
        "power",
        r#"{"unit":"mW","steps":[1],"channel":"2"}"#,
        json!(["mW", [1], 2]),
        &[Quoted],
    );
    refuses(
        &registry(),
        "power",
        &[
            // Suggesting "mW" here would only make the model do the repair that was forbidden.
            (
                r#"{"unit":"MW","steps":[1],"channel":2}"#,
                r#"unit: "MW" is not one of mW, kW. Letter case and separators change the meaning here."#,
            ),
            (
                r#"{"unit":"kW","steps":["1"],"channel":2}"#,
                r#"steps[0]: "1" is not an integer from 0 to 255. Write plain digits, with no quotes, separators, units or leading zeros."#,
            ),
        ],
    );
}

#[test]
fn a_missing_parameter_is_told_beside_a_wrong_one() {
    refuses(
        &registry(),
        "book",
        &[(
            r#"{"seats":300,"aisle":true}"#,
            "seats: 300 is above the maximum, 255.\nrows: is required. Give a list (each item an integer from 0 to 255).",
        )],
    );
}
