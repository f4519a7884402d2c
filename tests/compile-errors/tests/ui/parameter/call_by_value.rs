#![allow(unused_variables)]

use tool_runtime::{CallInfo, Tools, tool, tools};

/// Search the orders.
#[tool]
fn search(
    #[call] call: CallInfo,
) {}

fn main() {
    let _: Tools<()> = tools![search];
}
