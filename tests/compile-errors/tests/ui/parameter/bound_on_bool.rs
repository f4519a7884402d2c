#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool]
fn search(
    /// What to look for.
    #[arg(range = 0..=1)]
    open: bool,
) {}

fn main() {
    let _: Tools<()> = tools![search];
}
