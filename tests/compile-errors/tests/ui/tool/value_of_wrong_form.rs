use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool(name = find)]
fn search() {}

fn main() {
    let _: Tools<()> = tools![search];
}
