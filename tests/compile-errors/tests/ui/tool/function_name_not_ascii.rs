use tool_runtime::tool;

/// Search the orders.
#[tool]
fn größe() {}

fn main() {}
