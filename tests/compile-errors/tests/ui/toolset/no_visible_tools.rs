use tool_runtime::{Tools, toolset};

struct Shop;

macro_rules! make_tools {
    () => {};
}

#[toolset]
impl Shop {
    make_tools!();
}

fn main() {
    let _: Tools<()> = Shop.into_tools();
}
