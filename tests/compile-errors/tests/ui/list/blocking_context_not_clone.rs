use tool_runtime::{Tools, tool, tools};

struct App;

/// Search the orders.
#[tool(blocking)]
fn search() {}

fn main() {
    let _: Tools<App> = tools![search];
}
