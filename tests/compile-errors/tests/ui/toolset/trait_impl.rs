use tool_runtime::{tool, toolset};

struct Shop;

trait Count {
    fn count(&self);
}

#[toolset]
impl Count for Shop {
    /// Count the orders.
    #[tool]
    fn count(&self) {}
}

fn main() {
    Shop.count();
}
