//! Rules between parameters: either/or groups, and a flattened tagged enum.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tool_runtime::RepairKind::*;
use tool_runtime::{Registry, Tools, tool, tools};

use crate::support::{refuses, runs};

/// Get a user.
#[tool(read_only, allow(missing_docs), exactly_one_of(id, email))]
fn get_user(id: Option<u32>, email: Option<String>) -> Value {
    json!([id, email])
}

/// Change a user.
#[tool(writes, allow(missing_docs), at_least_one_of(name, phone))]
fn edit_user(name: Option<String>, phone: Option<Option<String>>) -> Value {
    json!([name, phone.is_some(), phone])
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "method", rename_all = "snake_case", deny_unknown_fields)]
enum Payment {
    Card {
        last_four: String,
        months: Option<u8>,
    },
    BankTransfer {
        account: u32,
    },
    Cash {},
}

/// Pay a bill.
#[tool(writes, allow(missing_docs))]
fn pay(cents: u32, #[arg(flatten)] payment: Payment) -> Value {
    json!([cents, payment])
}

fn tools() -> Tools {
    tools![get_user, edit_user, pay]
}

fn registry() -> Registry {
    Registry::new(tools()).unwrap()
}

#[test]
fn declarations() {
    tool_tests::reviewed("groups", tools());
}

#[test]
fn exactly_one_is_enforced() {
    runs(
        &registry(),
        "get_user",
        r#"{"id":1,"email":null}"#,
        json!([1, null]),
        &[],
    );
    runs(
        &registry(),
        "get_user",
        r#"{"id":"","Email":"a"}"#,
        json!([null, "a"]),
        &[KeySpelling, Placeholder],
    );
    refuses(
        &registry(),
        "get_user",
        &[
            (
                "{}",
                "id, email: give exactly one of these; none was given.",
            ),
            (
                r#"{"id":null}"#,
                "id, email: give exactly one of these; none was given.",
            ),
            (
                r#"{"id":1,"email":"a"}"#,
                "id, email: give exactly one of these; you gave id, email. Omit the others: a blank counts as given.",
            ),
        ],
    );
}

#[test]
fn at_least_one_is_enforced() {
    runs(
        &registry(),
        "edit_user",
        r#"{"name":"a","phone":"1"}"#,
        json!(["a", true, "1"]),
        &[],
    );
    refuses(
        &registry(),
        "edit_user",
        &[(
            r#"{"name":null}"#,
            "name, phone: give at least one of these; none was given.",
        )],
    );
}

#[test]
fn a_null_that_clears_a_field_counts_as_given() {
    runs(
        &registry(),
        "edit_user",
        r#"{"phone":null}"#,
        json!([null, true, null]),
        &[],
    );
}

#[test]
fn a_flattened_variant_gets_its_own_fields() {
    let transfer = json!([5, {"method": "bank_transfer", "account": 9}]);
    runs(
        &registry(),
        "pay",
        r#"{"cents":5,"method":"bank_transfer","account":9.0,"last_four":null}"#,
        transfer.clone(),
        &[],
    );
    runs(
        &registry(),
        "pay",
        r#"{"cents":5,"method":"Bank Transfer","Account":"9"}"#,
        transfer,
        &[KeySpelling, ValueSpelling, Quoted],
    );
    runs(
        &registry(),
        "pay",
        r#"{"cents":5,"method":"cash"}"#,
        json!([5, {"method": "cash"}]),
        &[],
    );
}

#[test]
fn a_flattened_variants_fields_are_enforced() {
    refuses(
        &registry(),
        "pay",
        &[
            (
                r#"{"cents":5,"method":"card"}"#,
                r#"last_four: is required when method is "card". Give a string."#,
            ),
            (
                r#"{"cents":5,"method":"cash","account":9}"#,
                r#"account: is not used when method is "cash". Omit it."#,
            ),
            (
                r#"{"cents":5,"method":"card","last_four":"1","months":300}"#,
                "months: 300 is above the maximum, 255.",
            ),
            (
                r#"{"cents":5,"account":9}"#,
                "method: is required. Give one of card, bank_transfer, cash.",
            ),
        ],
    );
}
