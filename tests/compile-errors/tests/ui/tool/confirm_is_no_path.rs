use tool_runtime::{Tools, tool, tools};

/// Pay an order's price back.
#[tool(destructive, confirm = "Are you sure?")]
fn refund(
    /// The order's number.
    _order: u32,
) {
}

fn main() {
    let _: Tools<()> = tools![refund];
}
