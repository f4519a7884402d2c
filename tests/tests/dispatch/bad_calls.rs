//! Twelve ordinary bad calls to one tool, and the exact words that the model gets back.

use std::error::Error;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tool_runtime::{Registry, RepairKind, Tools, tool, tools};

use crate::support::{call, runs};

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Status {
    Pending,
    Shipped,
    Delivered,
    Cancelled,
}

/// Search a customer's orders.
#[tool(read_only)]
async fn search_orders(
    /// The customer's email address.
    customer_email: Option<&str>,
    /// The order number.
    #[arg(pattern = "^ORD-[0-9]+$")]
    order_id: Option<String>,
    /// Only orders in this state.
    status: Option<Status>,
    /// Most orders to return.
    #[arg(default = 10, range = 1..=50)]
    limit: u32,
) -> std::io::Result<Value> {
    match customer_email {
        Some("panic@example.com") => panic!("row 7 is corrupt"),
        Some("down@example.com") => Err(std::io::Error::other("no connection with token=EXAMPLE")),
        _ => Ok(json!([order_id, status, limit])),
    }
}

fn tools() -> Tools {
    tools![search_orders]
}

fn registry() -> Registry {
    Registry::new(tools()).unwrap()
}

#[track_caller]
fn refused(arguments: &str, problems: &str) {
    assert_eq!(
        call(&registry(), "search_orders", arguments).text(),
        format!(
            "INVALID_ARGUMENTS: search_orders was not run.\n{problems}\nFix the arguments and call it again."
        )
    );
}

#[track_caller]
fn ran(arguments: &str, result: Value, repairs: &[RepairKind]) {
    runs(&registry(), "search_orders", arguments, result, repairs);
}

#[test]
fn declarations() {
    tool_tests::reviewed("bad_calls", tools());
}

#[test]
fn a_quoted_number_runs() {
    ran(
        r#"{"limit":"5"}"#,
        json!([null, null, 5]),
        &[RepairKind::Quoted],
    );
}

#[test]
fn a_whole_float_runs() {
    ran(r#"{"limit":5.0}"#, json!([null, null, 5]), &[]);
}

#[test]
fn a_number_out_of_range_is_refused() {
    refused(r#"{"limit":500}"#, "- limit: 500 is above the maximum, 50.");
}

#[test]
fn null_runs_with_the_default() {
    ran(
        r#"{"limit":null}"#,
        json!([null, null, 10]),
        &[RepairKind::Placeholder],
    );
}

#[test]
fn a_capitalised_value_runs() {
    ran(
        r#"{"status":"Shipped"}"#,
        json!([null, "shipped", 10]),
        &[RepairKind::ValueSpelling],
    );
}

#[test]
fn a_misspelt_value_gets_the_nearest() {
    refused(
        r#"{"status":"shiped"}"#,
        r#"- status: "shiped" is not one of pending, shipped, delivered, cancelled. Did you mean "shipped"?"#,
    );
}

#[test]
fn a_camel_case_key_keeps_its_filter() {
    ran(
        r#"{"orderId":"ORD-1"}"#,
        json!(["ORD-1", null, 10]),
        &[RepairKind::KeySpelling],
    );
}

#[test]
fn a_value_off_its_pattern_is_refused() {
    refused(
        r#"{"order_id":"17"}"#,
        r#"- order_id: "17" does not match the pattern ^ORD-[0-9]+$."#,
    );
}

#[test]
fn two_problems_are_told_at_once() {
    refused(
        r#"{"limit":"x","status":"y"}"#,
        "- limit: \"x\" is not an integer from 1 to 50. Write plain digits, with no quotes, separators, units or leading zeros.\n\
         - status: \"y\" is not one of pending, shipped, delivered, cancelled.",
    );
}

#[test]
fn a_near_name_is_suggested() {
    assert_eq!(
        call(&registry(), "search_order", "{}").text(),
        "UNKNOWN_TOOL: There is no tool named \"search_order\".\nDid you mean \"search_orders\"?\nCall one of your tools by its exact name."
    );
}

const FAILED: &str =
    "UNKNOWN: The tool failed unexpectedly.\nTry again; if it keeps failing, tell the user.";

#[test]
fn a_panic_is_answered_and_later_calls_work() {
    let registry = registry();
    assert_eq!(
        call(
            &registry,
            "search_orders",
            r#"{"customer_email":"panic@example.com"}"#
        )
        .text(),
        FAILED
    );
    runs(
        &registry,
        "search_orders",
        "{}",
        json!([null, null, 10]),
        &[],
    );
}

#[test]
fn a_secret_in_an_error_reaches_only_the_host() {
    let outcome = call(
        &registry(),
        "search_orders",
        r#"{"customer_email":"down@example.com"}"#,
    );
    let error = outcome.error().unwrap();
    assert_eq!(outcome.text(), FAILED);
    assert!(!json!(error).to_string().contains("EXAMPLE"));
    assert!(
        error
            .source()
            .unwrap()
            .to_string()
            .contains("token=EXAMPLE")
    );
}

#[test]
fn check_gives_what_would_run_and_runs_nothing() {
    let checked = registry().check(
        "search_orders",
        r#"{"customerEmail":"panic@example.com","status":"PENDING"}"#,
    );
    assert_eq!(
        checked.unwrap(),
        json!({"customer_email": "panic@example.com", "status": "pending", "limit": 10})
    );
}

#[test]
fn check_refuses_as_a_call_does() {
    let registry = registry();
    for (name, arguments) in [
        ("search_orders", r#"{"limit":0}"#),
        ("search_orders", "{"),
        ("search", "{}"),
    ] {
        let error = registry.check(name, arguments).unwrap_err();
        assert_eq!(error.to_string(), call(&registry, name, arguments).text());
    }
    let error = json!(
        registry
            .check("search_orders", json!({"limit": 0}))
            .unwrap_err()
    );
    assert_eq!(
        error["problems"],
        json!([{"path": "limit", "message": "0 is below the minimum, 1."}])
    );
}
