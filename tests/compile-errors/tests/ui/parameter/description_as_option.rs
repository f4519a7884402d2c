#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool]
fn search(
    #[arg(description = "Most orders.")] limit: u32,
) {}

fn main() {
    let _: Tools<()> = tools![search];
}
