use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool(default = 3)]
fn search() {}

fn main() {
    let _: Tools<()> = tools![search];
}
