use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool(name = "find", name = "seek")]
fn search() {}

fn main() {
    let _: Tools<()> = tools![search];
}
