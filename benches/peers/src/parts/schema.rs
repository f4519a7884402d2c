//! The size of the input schema, which is sent to the model with every request.

use crate::error::Result;
use crate::libraries;
use crate::table::{COLUMNS, Row};

/// Without their full stops, which a library may change when it joins them.
const DESCRIPTIONS: [&str; 9] = [
    "The customer's email address",
    "The order number",
    "Only orders in this state",
    "Most orders to return",
    "Where an order stands",
    "Placed, not yet paid",
    "Handed to the carrier",
    "Received by the customer",
    "Cancelled before shipping",
];

pub fn run() -> Result<Row> {
    let mut cells = Vec::new();
    for (name, library) in COLUMNS.iter().zip(libraries::all()?) {
        let schema = library.input_schema().to_string();
        println!("{name}:\n\n```json\n{schema}\n```\n");
        let kept = DESCRIPTIONS.iter().filter(|text| schema.contains(**text));
        cells.push(format!("{} ({})", schema.len(), kept.count()));
    }
    let label = format!(
        "Input schema, minified bytes (descriptions kept, of {})",
        DESCRIPTIONS.len()
    );
    Ok(Row::new(&label, cells))
}
