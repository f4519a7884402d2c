#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

const FIRST: char = 'a';

/// Search the orders.
#[tool]
fn search(
    /// What to look for.
    #[arg(range = FIRST..)]
    grade: char,
) {}

fn main() {
    let _: Tools<()> = tools![search];
}
