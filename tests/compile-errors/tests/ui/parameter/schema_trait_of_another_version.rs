#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

mod old_schemars {
    pub trait JsonSchema {}
}

#[derive(serde::Deserialize)]
struct Seed;

impl old_schemars::JsonSchema for Seed {}

/// Search the orders.
#[tool]
fn search(
    /// What to look for.
    seeds: &[Seed],
) {}

fn main() {
    let _: Tools<()> = tools![search];
}
