use tool_runtime::{Tools, tool, toolset};

struct Shop;

#[toolset(staff_tools, admin_tools)]
impl Shop {
    /// Count the orders.
    #[tool]
    fn count(&self) {}
}

fn main() {
    let _: Tools<()> = std::sync::Arc::new(Shop).staff_tools();
}
