use tool_runtime::{Tools, tool, toolset};

struct Shop;

#[toolset]
impl Shop {
    /// Count the orders.
    #[tool = "count"]
    fn count(&self) {}
}

fn main() {
    let _: Tools<()> = Shop.into_tools();
}
