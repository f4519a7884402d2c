#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool(at_least_one_of(id, id))]
fn search(
    /// The id.
    id: Option<u32>,
    /// The address.
    email: Option<String>,
) {
}

fn main() {
    let _: Tools<()> = tools![search];
}
