use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool(name = "search orders")]
fn search() {}

fn main() {
    let _: Tools<()> = tools![search];
}
