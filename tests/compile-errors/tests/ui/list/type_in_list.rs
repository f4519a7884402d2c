use tool_runtime::{Tools, tools};

struct Shop {}

fn main() {
    let _: Tools<()> = tools![Shop];
}
