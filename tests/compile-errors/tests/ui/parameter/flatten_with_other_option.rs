#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Paging {}

/// Search the orders.
#[tool]
fn search(
    #[arg(flatten, rename = "page")] paging: Paging,
) {}

fn main() {
    let _: Tools<()> = tools![search];
}
