//! The tool that is called.

use std::hint::black_box;

use tool_runtime::{Outcome, Registry, tool, tools};

pub(crate) const VALID: &str =
    r#"{"customer_email":"ada@example.com","order_id":"ORD-1042","status":"shipped","limit":5}"#;

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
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
    customer_email: Option<String>,
    /// The order number.
    #[arg(pattern = r"^ORD-[0-9]+$")]
    order_id: Option<String>,
    /// Only orders in this state.
    status: Option<Status>,
    /// Most orders to return.
    #[arg(default = 10, range = 1..=50)]
    limit: u32,
) -> (Option<String>, Option<String>, Option<Status>, u32) {
    (customer_email, order_id, status, limit)
}

/// A registry of `count` copies of the tool, and their names, which are all of one length.
pub(crate) fn registry(count: usize) -> (Registry, Vec<String>) {
    let builder = (0..count).fold(Registry::builder(), |builder, number| {
        builder.tools(tools![search_orders].prefix(format!("shop{number:05}_")))
    });
    let registry = builder.build().unwrap();
    let names = registry
        .declarations()
        .iter()
        .map(|tool| tool.name().to_owned())
        .collect();
    (registry, names)
}

pub(crate) fn call(registry: &Registry, name: &str, arguments: &str) -> Outcome {
    pollster::block_on(registry.call(&(), black_box(name), black_box(arguments)))
}

pub(crate) fn call_validly(registry: &Registry, name: &str) {
    let outcome = call(registry, name, VALID);
    assert_eq!(
        outcome.text(),
        r#"["ada@example.com","ORD-1042","shipped",5]"#
    );
}
