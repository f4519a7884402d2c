use tool_runtime::{Tools, tool, tools};

/// Pay an order's price back.
#[tool(destructive, blocking, confirm = describe)]
fn refund(
    /// The order's number.
    _order: u32,
) {
}

fn describe() -> String {
    String::new()
}

fn main() {
    let _: Tools<()> = tools![refund];
}
