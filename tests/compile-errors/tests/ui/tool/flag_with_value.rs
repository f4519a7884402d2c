use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool(read_only = true)]
fn search() {}

fn main() {
    let _: Tools<()> = tools![search];
}
