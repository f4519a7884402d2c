#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

struct Db;

/// Search the orders.
#[tool]
fn search(
    #[context(skip)] db: &Db,
) {}

fn main() {
    let _: Tools<()> = tools![search];
}
