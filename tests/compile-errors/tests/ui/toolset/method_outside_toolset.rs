use tool_runtime::tool;

struct Shop;

impl Shop {
    /// Count the orders.
    #[tool]
    fn count(&self) {}
}

fn main() {
    Shop.count();
}
