use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool(read_only)]
#[tool(closed_world)]
fn search() {}

fn main() {
    let _: Tools<()> = tools![search];
}
