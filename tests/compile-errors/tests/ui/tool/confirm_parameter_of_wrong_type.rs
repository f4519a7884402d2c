use tool_runtime::{Tools, tool, tools};

/// Pay an order's price back.
#[tool(destructive, confirm = describe)]
fn refund(
    /// The order's number.
    _order: u32,
) {
}

async fn describe(order: u64) -> String {
    order.to_string()
}

fn main() {
    let _: Tools<()> = tools![refund];
}
