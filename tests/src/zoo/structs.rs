//! Structs: nested, recursive, flattened and defaulted.

use std::collections::BTreeMap;

use chrono::NaiveDate;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::enums::{Payment, Place, Priority, Roast, Shape, Versioned};
use super::shared::Address;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub(super) struct Parcel {
    /// Where it goes.
    ship_to: Address,
    #[serde(skip_serializing_if = "Option::is_none")]
    return_to: Option<Address>,
    #[schemars(length(max = 9000), pattern(r"^[a-z ]+$"))]
    gift_note: String,
    priority: Priority,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Team {
    /// Who leads it.
    lead: Box<Person>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Person {
    priority: Priority,
    /// The team under them.
    team: Option<Team>,
}

/// Its name needs escaping in a `$ref`.
#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Chaîne/{T}")]
pub(super) struct Chain<T> {
    item: T,
    next: Option<Box<Chain<T>>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Page {
    /// How many rows to skip.
    #[serde(default)]
    offset: u32,
    /// Only rows this pressing.
    priority: Option<Priority>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Search {
    /// Words to look for.
    query: String,
    #[serde(flatten)]
    page: Page,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Bill {
    /// The amount.
    cents: u32,
    #[serde(flatten)]
    payment: Payment,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Tab {
    table: u8,
    #[serde(flatten)]
    payment: Option<Payment>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Sticker {
    colour: String,
    #[serde(flatten)]
    shape: Shape,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Event {
    name: String,
    #[serde(flatten)]
    extra: BTreeMap<String, Value>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Receipt {
    #[serde(flatten)]
    address: Address,
    #[serde(flatten)]
    counts: BTreeMap<String, u8>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub(super) struct Recipe {
    /// Coffee for each part of water.
    ratio: f32,
    roast: Roast,
    steps: Vec<String>,
    note: Option<String>,
    day: NaiveDate,
}

impl Default for Recipe {
    fn default() -> Self {
        Self {
            ratio: 0.1,
            roast: Roast::Dark,
            steps: Vec::new(),
            note: None,
            day: NaiveDate::default(),
        }
    }
}

/// Three capitals.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Airport(#[schemars(pattern("^[A-Z]{3}$"))] String);

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(transparent)]
pub(super) struct Seats(u8);

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Empty {}

/// Its fields are named as schema keywords are.
#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Keywords {
    title: String,
    properties: u8,
    required: bool,
    default: bool,
    #[serde(rename = "$ref")]
    reference: String,
    #[serde(rename = "$schema")]
    schema: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Delivery {
    #[serde(flatten)]
    place: Place,
    #[serde(flatten)]
    note: Versioned,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Guest {
    name: String,
    #[serde(flatten)]
    address: Option<Address>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Envelope {
    id: u8,
    #[serde(flatten)]
    rest: Value,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Account {
    #[serde(rename = "name", alias = "user")]
    login: String,
    #[serde(skip_serializing, default)]
    #[expect(dead_code, reason = "it must be in the input schema alone")]
    password: Option<String>,
    #[serde(skip_deserializing)]
    id: Option<u8>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(super) struct Folder(BTreeMap<String, Option<Folder>>);
