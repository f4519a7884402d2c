use tool_runtime::{Tools, tool, tools};

/// # Panics
/// If the index is missing.
#[tool]
fn search() {}

fn main() {
    let _: Tools<()> = tools![search];
}
