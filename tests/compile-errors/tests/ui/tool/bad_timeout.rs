use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool(timeout = "10 seconds")]
async fn search() {}

fn main() {
    let _: Tools<()> = tools![search];
}
