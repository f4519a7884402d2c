use tool_runtime::{Tools, tool, toolset};

struct Shop;

#[toolset(prefix = "shop_")]
impl Shop {
    /// Count the orders.
    #[tool]
    fn count(&self) {}
}

fn main() {
    let _: Tools<()> = Shop.into_tools();
}
