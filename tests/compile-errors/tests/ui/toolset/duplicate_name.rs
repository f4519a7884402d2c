use tool_runtime::{Tools, tool, toolset};

struct Shop;

#[toolset]
impl Shop {
    /// Count the orders.
    #[tool]
    fn count(&self) {}

    /// Count the customers.
    #[tool(name = "count")]
    fn customers(&self) {}
}

fn main() {
    let _: Tools<()> = Shop.into_tools();
}
