use tool_runtime::ToolContext;

struct Db;

#[derive(ToolContext)]
enum App {
    Live(Db),
}

fn main() {}
