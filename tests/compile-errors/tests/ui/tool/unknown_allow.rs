use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool(allow(no_limits))]
fn search() {}

fn main() {
    let _: Tools<()> = tools![search];
}
