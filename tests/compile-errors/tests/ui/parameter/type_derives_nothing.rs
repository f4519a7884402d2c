#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

struct Filter;

/// Search the orders.
#[tool]
fn search(
    /// What to look for.
    filter: Filter,
) {}

fn main() {
    let _: Tools<()> = tools![search];
}
