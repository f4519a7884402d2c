use tool_runtime::{Tools, tool, tools};

/// Pay an order's price back.
#[tool(destructive, confirm = describe)]
fn refund(
    /// The order's number.
    _order: u32,
) {
}

fn describe(order: u32) -> Result<bool, String> {
    Ok(order > 0)
}

fn main() {
    let _: Tools<()> = tools![refund];
}
