use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool(read_only, once = "10m")]
fn search() {}

fn main() {
    let _: Tools<()> = tools![search];
}
