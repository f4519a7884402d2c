#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool(compact(id, name))]
fn search(
    /// What to send back.
    format: String,
) {
}

fn main() {
    let _: Tools<()> = tools![search];
}
