use tool_runtime::{Tools, tool, tools};

struct Order;

/// Search the orders.
#[tool]
fn search() -> Result<Order, String> {
    Ok(Order)
}

fn main() {
    let _: Tools<()> = tools![search];
}
