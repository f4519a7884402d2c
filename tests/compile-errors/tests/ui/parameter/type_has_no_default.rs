#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
enum Status {
    Open,
}

/// Search the orders.
#[tool]
fn search(
    /// What to look for.
    #[arg(default)]
    status: Status,
) {}

fn main() {
    let _: Tools<()> = tools![search];
}
