#![allow(unused_variables)]

use tool_runtime::{Tools, tool, toolset};

struct Shop;

#[toolset]
impl Shop {
    /// Count the orders.
    #[tool]
    fn count(#[context] &self) {}
}

fn main() {
    let _: Tools<()> = Shop.into_tools();
}
