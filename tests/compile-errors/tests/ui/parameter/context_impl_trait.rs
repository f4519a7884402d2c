#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool]
fn search(
    #[context] name: &impl ToString,
) {}

fn main() {
    let _: Tools<()> = tools![search];
}
