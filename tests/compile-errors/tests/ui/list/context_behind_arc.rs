#![allow(unused_variables)]

use tool_runtime::{ToolContext, Tools, tool, tools};

#[derive(ToolContext)]
struct App {
    db: Db,
}

struct Db;

/// Search the orders.
#[tool]
fn search(#[context] db: &Db) {}

fn main() {
    let _: Tools<std::sync::Arc<App>> = tools![search];
}
