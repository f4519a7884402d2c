use tool_runtime::{Tools, tools};

fn main() {
    let _: Tools<()> = tools![search];
}
