use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool(writes, destructive)]
fn search() {}

fn main() {
    let _: Tools<()> = tools![search];
}
