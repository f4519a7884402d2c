#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

struct Db;

/// Search the orders.
#[tool]
fn search(
    #[context] db: &'static Db,
) {}

fn main() {
    let _: Tools<()> = tools![search];
}
