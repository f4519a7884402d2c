use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool]
unsafe fn search() {}

fn main() {
    let _: Tools<()> = tools![search];
}
