use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool(fields(id, name))]
fn search() {}

fn main() {
    let _: Tools<()> = tools![search];
}
