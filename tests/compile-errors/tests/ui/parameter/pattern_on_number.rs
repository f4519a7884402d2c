#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool]
fn search(
    /// What to look for.
    #[arg(pattern = "^[0-9]+$")]
    limit: u32,
) {}

fn main() {
    let _: Tools<()> = tools![search];
}
