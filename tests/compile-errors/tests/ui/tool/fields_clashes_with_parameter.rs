#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool(fields)]
fn search(
    /// What to send back.
    fields: String,
) {
}

fn main() {
    let _: Tools<()> = tools![search];
}
