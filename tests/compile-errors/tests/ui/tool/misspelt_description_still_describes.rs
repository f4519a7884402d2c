use tool_runtime::{Tools, tool, tools};

#[tool(descripton = "Search the orders.")]
fn search() {}

fn main() {
    let _: Tools<()> = tools![search];
}
