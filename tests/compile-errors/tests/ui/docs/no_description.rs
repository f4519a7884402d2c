use tool_runtime::{Tools, tool, tools};

#[tool]
fn search() {}

fn main() {
    let _: Tools<()> = tools![search];
}
