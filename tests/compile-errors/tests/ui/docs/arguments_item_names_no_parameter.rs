#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

/// Search the orders.
///
/// # Arguments
/// * `qeury` - What to look for.
#[tool]
fn search(query: String) {}

fn main() {
    let _: Tools<()> = tools![search];
}
