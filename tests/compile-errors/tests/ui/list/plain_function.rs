use tool_runtime::{Tools, tools};

fn search() {}

fn main() {
    let _: Tools<()> = tools![search];
}
