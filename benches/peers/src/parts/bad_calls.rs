//! How twelve bad calls end.
//!
//! A call ends right if it runs as it was plainly meant, or if the model gets an error that names
//! each wrong thing and what would do, and holds no secret.

use serde_json::{Value, json};

use crate::error::Result;
use crate::libraries::{self, TOOL};
use crate::orders::{FAILS, PANICS, SECRET};
use crate::table::{self, COLUMNS, Row};

const INTEGER: &str = "integer|u32|number";

struct Case {
    label: String,
    tool: &'static str,
    arguments: Value,
    /// The arguments that were plainly meant, if there is one reading.
    meant: Option<Value>,
    /// The words that an error must have. `a|b` is either.
    words: Vec<&'static str>,
}

impl Case {
    fn new(arguments: Value, words: &[&'static str]) -> Self {
        Self {
            label: format!("`{arguments}`"),
            tool: TOOL,
            arguments,
            meant: None,
            words: words.to_vec(),
        }
    }

    fn meaning(self, meant: Value) -> Self {
        Self {
            meant: Some(meant),
            ..self
        }
    }

    fn labelled(self, label: &str) -> Self {
        Self {
            label: label.to_owned(),
            ..self
        }
    }

    fn is_explained_by(&self, error: &str) -> bool {
        // Whole words, so that an echoed 500 does not pass for the maximum, 50.
        let said: Vec<_> = error
            .split(|c: char| !c.is_alphanumeric() && c != '_')
            .collect();
        (self.words.iter()).all(|either| either.split('|').any(|word| said.contains(&word)))
    }
}

fn cases() -> [Case; 12] {
    [
        Case::new(json!({"limit": "5"}), &["limit", INTEGER]).meaning(json!({"limit": 5})),
        Case::new(json!({"limit": 5.0}), &["limit", INTEGER]).meaning(json!({"limit": 5})),
        Case::new(json!({"limit": 500}), &["limit", "50"]),
        Case::new(json!({"limit": null}), &["limit", INTEGER]).meaning(json!({})),
        Case::new(json!({"status": "Shipped"}), &["status", "shipped"])
            .meaning(json!({"status": "shipped"})),
        Case::new(json!({"status": "shiped"}), &["status", "shipped"]),
        Case::new(json!({"orderId": "ORD-1"}), &["orderId", "order_id"])
            .meaning(json!({"order_id": "ORD-1"})),
        Case::new(json!({"order_id": "17"}), &["order_id", "ORD"]),
        Case::new(
            json!({"limit": "x", "status": "y"}),
            &["limit", INTEGER, "status", "shipped"],
        ),
        Case {
            tool: "search_order",
            ..Case::new(json!({}), &[TOOL]).labelled("The name `search_order`")
        },
        Case::new(json!({"customer_email": PANICS}), &[]).labelled("The tool panics"),
        Case::new(json!({"customer_email": FAILS}), &[]).labelled("Its error holds a password"),
    ]
}

#[derive(Clone, Copy)]
enum End {
    RanAsMeant,
    Explained,
    Vague,
    RanWrongly,
    Leaked,
    NoReply,
}

impl End {
    fn is_right(self) -> bool {
        matches!(self, Self::RanAsMeant | Self::Explained)
    }

    fn label(self) -> &'static str {
        match self {
            Self::RanAsMeant => "**Ran as meant**",
            Self::Explained => "**Right error**",
            Self::Vague => "Vague error",
            Self::RanWrongly => "Ran wrongly",
            Self::Leaked => "Leaked",
            Self::NoReply => "No reply",
        }
    }
}

pub fn run() -> Result<Row> {
    // One case panics on purpose, and a backtrace for each library would bury the replies.
    std::panic::set_hook(Box::new(|panic| eprintln!("{panic}")));
    let mut libraries = libraries::all()?;
    let mut right = [0; COLUMNS.len()];
    let mut rows = Vec::new();
    for case in cases() {
        eprintln!("  {}", case.label);
        let mut ends = Vec::new();
        for (column, library) in libraries.iter_mut().enumerate() {
            let meant =
                (case.meant.as_ref()).and_then(|meant| library.send(TOOL, &meant.to_string()));
            let reply = library.send(case.tool, &case.arguments.to_string());
            eprintln!("    {}: {reply:?}", COLUMNS[column]);
            let end = match &reply {
                None => End::NoReply,
                Some(Ok(text) | Err(text)) if text.contains(SECRET) => End::Leaked,
                Some(Ok(_)) if reply == meant => End::RanAsMeant,
                Some(Ok(_)) => End::RanWrongly,
                Some(Err(error)) if case.is_explained_by(error) => End::Explained,
                Some(Err(_)) => End::Vague,
            };
            right[column] += usize::from(end.is_right());
            ends.push(end.label());
        }
        rows.push(Row::new(&case.label, ends));
    }
    table::print("Bad call", &COLUMNS, &rows);
    Ok(Row::new("Bad calls that end right, of 12", right))
}
