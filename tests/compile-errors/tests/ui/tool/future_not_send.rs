use tool_runtime::{Tools, tool, tools};

/// Search the orders.
#[tool]
async fn search() {
    let count = std::rc::Rc::new(0);
    std::future::ready(()).await;
    drop(count);
}

fn main() {
    let _: Tools<()> = tools![search];
}
