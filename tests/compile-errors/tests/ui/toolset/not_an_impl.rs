use tool_runtime::toolset;

#[toolset]
fn search() {}

fn main() {
    search();
}
