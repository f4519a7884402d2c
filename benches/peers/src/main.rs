//! Measures tool-runtime beside rmcp, rig and hand-written code, and prints Markdown tables.
//!
//! `cargo run --release --manifest-path benches/peers/Cargo.toml [-- PART]`

mod error;
mod libraries;
mod orders;
mod parts;
mod program;
mod scratch;
mod table;

use std::process::ExitCode;

use error::Result;
use table::{COLUMNS, Row};

/// Prints any table of its own, and gives its row of the summary.
type Part = fn() -> Result<Row>;

const PARTS: [(&str, Part); 7] = [
    ("dispatch", parts::dispatch::run),
    ("rebuild", parts::rebuild::many_tools),
    ("shared-enum", parts::rebuild::shared_enum),
    ("cold-build", parts::cold_build::run),
    ("crates", parts::crates::run),
    ("schema", parts::schema::run),
    ("bad-calls", parts::bad_calls::run),
];

fn main() -> Result<ExitCode> {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let names = PARTS.map(|(name, _)| name);
    if !wanted.iter().all(|name| names.contains(&name.as_str())) {
        eprintln!("usage: tool-peers [{}]..", names.join(" | "));
        return Ok(2.into());
    }

    let mut summary = Vec::new();
    for (name, part) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            eprintln!("Measuring {name}");
            summary.push(part()?);
        }
    }
    table::print("", &COLUMNS, &summary);
    Ok(ExitCode::SUCCESS)
}
