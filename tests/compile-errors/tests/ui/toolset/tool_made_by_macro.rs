use tool_runtime::{Tools, tool, toolset};

struct Shop;

macro_rules! make_tools {
    () => {
        /// Open the shop.
        #[tool]
        fn open(&self) {}
    };
}

#[toolset]
impl Shop {
    /// Count the orders.
    #[tool]
    fn count(&self) {}

    make_tools!();
}

fn main() {
    let _: Tools<()> = Shop.into_tools();
}
