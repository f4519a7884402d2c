use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool]
fn search() -> String {
    let text = String::new();
    text.
}

fn main() {
    let _: Tools<()> = tools![search];
}
