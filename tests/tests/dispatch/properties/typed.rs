//! Macro tools over the kinds of type that serde reads in different ways. Each returns what it got.

use std::collections::{BTreeMap, BTreeSet};

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};
use tool_runtime::{Tools, tool, tools};
use uuid::Uuid;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Speed {
    NextDay,
    Slow,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
enum Rule {
    Since { day: NaiveDate },
    AtMost { count: u8 },
    AllOf { rules: Vec<Rule> },
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
enum Term {
    Number(i16),
    Flag(bool),
    List(Vec<Term>),
    Not { not: Box<Term> },
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Mark {
    Blank,
    Id(Uuid),
    Point(i8, f32),
    Label { text: String },
}

/// Take plain values.
#[tool(read_only, allow(missing_docs))]
fn scalars(
    #[arg(range = 1..=10)] count: u8,
    #[arg(length = 1..=3)] short_name: Option<String>,
    ratio: Option<f64>,
    speed: Option<Speed>,
    letter: Option<char>,
    #[arg(default)] dry_run: bool,
) -> Value {
    json!({"count": count, "short_name": short_name, "ratio": ratio, "speed": speed, "letter": letter, "dry_run": dry_run})
}

/// Take collections.
#[tool(writes, allow(missing_docs))]
fn collections(
    grid: Vec<Vec<i8>>,
    names: Option<BTreeSet<String>>,
    days: Option<BTreeMap<String, NaiveDate>>,
    pair: Option<(u32, Speed)>,
    anything: Option<Value>,
) -> Value {
    json!({"grid": grid, "names": names, "days": days, "pair": pair, "anything": anything})
}

/// Take enums.
#[tool(read_only, allow(missing_docs))]
fn choices(rule: Rule, term: Option<Term>, mark: Option<Mark>) -> Value {
    json!({"rule": rule, "term": term, "mark": mark})
}

pub(super) fn tools() -> Tools {
    tools![scalars, collections, choices]
}

#[test]
fn declarations() {
    tool_tests::reviewed("typed", tools());
}
