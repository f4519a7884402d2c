#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool]
fn search(
    #[arg(context)] port: u16,
) {}

fn main() {
    let _: Tools<()> = tools![search];
}
