use tool_runtime::{tool, toolset};

struct Shop(std::cell::Cell<u32>);

#[toolset]
impl Shop {
    /// Count the orders.
    #[tool]
    fn count(&self) {}
}

fn main() {}
