use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool(max_output = 0)]
fn search() {}

fn main() {
    let _: Tools<()> = tools![search];
}
