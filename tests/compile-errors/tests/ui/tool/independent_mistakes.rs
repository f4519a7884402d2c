#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

#[tool(readonly, name = "search orders")]
fn search(query: String, #[arg(range = 5..=1)] limit: u32) -> u32 {
    limit
}

fn main() {
    search(String::new(), 1);
    let _: Tools<()> = tools![search];
}
