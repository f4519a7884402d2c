#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool]
fn search(
    /// What to look for.
    #[arg(flatten)]
    limit: u32,
) {}

fn main() {
    let _: Tools<()> = tools![search];
}
