//! Enums in each of serde's representations.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::shared::{Address, Menu};

/// How long the beans were roasted.
#[derive(Serialize, Deserialize, JsonSchema, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
pub(super) enum Roast {
    /// Fruity.
    Light,
    /// Smoky.
    Dark,
}

#[derive(Serialize, Deserialize, JsonSchema, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "snake_case")]
pub(super) enum Priority {
    /// Wakes somebody up.
    Urgent,
    High,
    /// Within a week.
    Normal,
    Low,
}

#[derive(Serialize, Deserialize, JsonSchema, PartialEq, Eq, PartialOrd, Ord)]
#[serde(rename_all = "SCREAMING-KEBAB-CASE")]
pub(super) enum Shipping {
    NextDay,
    #[serde(rename = "2-day", alias = "two")]
    TwoDay,
    #[serde(skip)]
    #[expect(dead_code, reason = "it must not be declared")]
    Internal,
    #[serde(rename = "über")]
    Courier,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Signal {
    /// Stop.
    FlashingRed,
    /// Stop.
    Red,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Shape {
    /// Has no size.
    Point,
    Unknown,
    /// By its radius.
    Circle(u8),
    Line(u8, u8),
    Rectangle {
        width: u8,
        height: u8,
    },
}

/// How to pay.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "method", rename_all = "snake_case")]
pub(super) enum Payment {
    /// At the door.
    Cash,
    /// Charged at once.
    Card {
        /// The last four digits.
        last4: String,
        /// How many monthly parts.
        #[serde(default = "one")]
        parts: u8,
    },
    /// By post.
    Invoice(Address),
}

fn one() -> u8 {
    1
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub(super) enum Attachment {
    Counts(BTreeMap<String, u8>),
    Menu(Menu),
    Payment(Payment),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "op", content = "with", rename_all = "snake_case")]
pub(super) enum Command {
    Stop,
    /// Say it aloud.
    Say(String),
    Escalate(Priority),
    Move {
        x: i8,
        y: i8,
    },
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Recipient {
    /// A customer's number.
    Id(u32),
    Email(String),
    Many(Vec<String>),
    Postal(Address),
    Nobody,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub(super) enum Size {
    Small,
    Large,
    /// In millilitres.
    #[serde(untagged)]
    Exact(u16),
}

/// A test of a row.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "op", rename_all = "snake_case")]
pub(super) enum Filter {
    Equals {
        /// The column.
        field: String,
    },
    All {
        /// Tests that must all pass.
        of: Vec<Filter>,
    },
    Not {
        /// The test that must fail.
        of: Box<Filter>,
    },
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Nest {
    Leaf(u8),
    List(Vec<Nest>),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub(super) enum Place {
    Point { lat: i8, lon: i8 },
    Postal(Address),
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "action", rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum Change {
    /// Give a new name.
    Rename {
        /// The file to rename.
        path: String,
        /// The new name.
        to: Option<String>,
    },
    /// Make a copy.
    Copy {
        /// The file to copy.
        path: String,
        /// The new name.
        to: String,
    },
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "version", rename_all = "snake_case")]
pub(super) enum Versioned {
    /// The only one so far.
    V1 {
        /// The text.
        text: String,
    },
}
