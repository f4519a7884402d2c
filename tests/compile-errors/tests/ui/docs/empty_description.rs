use tool_runtime::{Tools, tool, tools};

#[tool(description = "")]
fn search() {}

fn main() {
    let _: Tools<()> = tools![search];
}
