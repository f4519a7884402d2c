//! The tools that wrote `records.json`. Their names, parameters and defaults are part of the
//! records' keys, so they must not change.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Debug;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use chrono::{DateTime, FixedOffset};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tool_runtime::store::Store;
use tool_runtime::{Declaration, Output, Registry, Resource, Tool, ToolError, tool, tools};
use uuid::Uuid;

/// The arguments that each run of a function received.
#[derive(Clone, Default)]
pub(super) struct Runs(Arc<Mutex<Vec<String>>>);

impl Runs {
    fn push(&self, arguments: impl Debug) {
        self.0.lock().unwrap().push(format!("{arguments:?}"));
    }

    pub(super) fn take(&self) -> Vec<String> {
        std::mem::take(&mut self.0.lock().unwrap())
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
struct Line {
    sku: String,
    note: Option<String>,
    size: Option<Size>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
struct Size {
    width: f64,
    height: Option<u32>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
struct Address {
    street: String,
    floor: Option<u8>,
    #[serde(default = "france")]
    country: String,
}

fn france() -> String {
    "FR".into()
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(tag = "method", rename_all = "snake_case")]
enum Payment {
    Card { last4: String, cvc: Option<u16> },
    Cash,
}

#[derive(Serialize, JsonSchema)]
struct Receipt {
    total: f64,
    id: u64,
    note: Option<&'static str>,
    tags: [&'static str; 2],
}

/// Order some lines.
#[tool(writes, once = "10m", allow(missing_docs))]
fn order(
    #[context] runs: &Runs,
    line: Option<Line>,
    lines: Option<Vec<Line>>,
    address: Option<Address>,
    payment: Option<Payment>,
    coupon: Option<Option<String>>,
) {
    runs.push((line, lines, address, payment, coupon));
}

/// Ship a parcel.
#[tool(writes, once = "10m", allow(missing_docs))]
fn ship(
    #[context] runs: &Runs,
    #[arg(flatten)] address: Address,
    #[arg(default = 1)] parcels: u32,
    #[arg(default = "standard", rename = "serviceLevel")] service: String,
    #[arg(default = 2.0)] kilos: f64,
    #[arg(default)] labels: Vec<String>,
) {
    runs.push((address, parcels, service, kilos, labels));
}

/// Pay.
#[tool(writes, once = "10m", allow(missing_docs))]
fn pay(#[context] runs: &Runs, #[arg(flatten)] payment: Payment) {
    runs.push(payment);
}

/// Label an item.
#[tool(writes, once = "10m", allow(missing_docs))]
fn label(
    #[context] runs: &Runs,
    id: Option<Uuid>,
    at: Option<DateTime<FixedOffset>>,
    tags: Option<BTreeSet<String>>,
    counts: Option<BTreeMap<String, Option<u32>>>,
    text: Option<String>,
    extra: Option<Value>,
) {
    runs.push((id, at, tags, counts, text, extra));
}

/// Record a measurement.
#[tool(writes, once = "10m", allow(missing_docs))]
fn measure(
    #[context] runs: &Runs,
    count: Option<i64>,
    serial: Option<u128>,
    offset: Option<i128>,
    ratio: Option<f32>,
    readings: Option<Vec<f64>>,
) {
    runs.push((count, serial, offset, ratio, readings));
}

/// Post a text. Only an idempotency key keeps it from running twice.
#[tool(writes, allow(missing_docs))]
fn post(#[context] runs: &Runs, text: String, line: Option<Line>) -> String {
    runs.push((&text, line));
    text
}

/// Return a value.
#[tool(writes, once = "10m", allow(missing_docs))]
fn echo(#[context] runs: &Runs, value: Value) -> Value {
    runs.push(&value);
    value
}

/// Issue a receipt.
#[tool(writes, once = "10m", fields, compact(id), allow(missing_docs))]
fn issue_receipt(#[context] runs: &Runs, id: u64) -> Receipt {
    runs.push(id);
    Receipt {
        total: 12.5,
        id,
        note: None,
        tags: ["b\n", "é"],
    }
}

/// Publish a chart.
#[tool(writes, once = "10m")]
fn publish_chart(#[context] runs: &Runs) -> Output {
    runs.push(());
    let table = Resource::new("file:///sales.csv").with_mime_type("text/csv");
    Output::text("Sales by month.")
        .with_image([0x89, b'P', b'N', b'G', 0xfb, 0xff, 0], "image/png")
        .with_resource(table.with_text("month,€\n1,2"))
        .with_resource(Resource::new("file:///sales.pdf"))
}

/// Start a job, which fails in an unknown way or never ends. The timeout is so long that the record
/// of a running job never becomes overdue.
#[tool(writes, once = "10m", timeout = "365000d", allow(missing_docs))]
async fn start_job(#[context] runs: &Runs, hang: bool) -> Result<(), std::fmt::Error> {
    runs.push(hang);
    if hang {
        std::future::pending::<()>().await;
    }
    Err(std::fmt::Error)
}

/// Refund a line.
#[tool(destructive, confirm, allow(missing_docs))]
fn refund(
    #[context] runs: &Runs,
    line: Line,
    #[arg(default = 1)] count: u128,
    #[arg(default = "original")] to: String,
    tags: Option<BTreeSet<String>>,
    id: Option<Uuid>,
) -> &'static str {
    runs.push((line, count, to, tags, id));
    "Refunded."
}

/// Close an account.
#[tool(destructive, confirm, once = "10m", fields, allow(missing_docs))]
fn close_account(#[context] runs: &Runs, #[arg(flatten)] address: Address) -> Address {
    runs.push(&address);
    address
}

fn dynamic_tool() -> Tool<Runs> {
    let schema = json!({
        "type": "object",
        "properties": {"count": {"type": "integer", "default": 1}, "note": {"type": ["string", "null"]}},
    });
    let declaration = Declaration::new("forward", "Forward a call.", schema);
    Tool::dynamic(
        declaration.with_once(Duration::from_secs(600)),
        |runs: Runs, arguments| async move {
            runs.push(arguments);
            Ok::<_, ToolError>(json!([true]))
        },
    )
}

/// Without a scope, the registry is for a single user.
pub(super) fn registry(scope: Option<String>, store: impl Store + 'static) -> Registry<Runs> {
    let builder = Registry::builder()
        .tools(tools![order, ship, pay, label, measure, post, echo])
        .tools(tools![issue_receipt, publish_chart, start_job])
        .tools(tools![refund, close_account])
        .tools(tools![order, post, refund].prefix("acme."))
        .tools(dynamic_tool())
        .store(store);
    let builder = match scope {
        Some(scope) => builder.scope(move |_| scope.clone()),
        None => builder.single_user(),
    };
    builder.build().unwrap()
}
