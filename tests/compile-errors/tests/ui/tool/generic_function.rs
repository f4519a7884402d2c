#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool]
fn search<T>(
    /// What to look for.
    query: T,
) {
}

fn main() {
    let _: Tools<()> = tools![search];
}
