#![allow(unused_variables)]

use tool_runtime::{Tools, tool, tools};

struct Db;

/// Search the orders.
#[tool]
fn search(
    #[contex] db: &Db,
) {}

fn main() {
    let _: Tools<()> = tools![search];
}
