use tool_runtime::tool;

/// The shop.
#[tool]
struct Shop;

fn main() {
    let _ = Shop;
}
