use tool_runtime::ToolContext;

struct Db;

#[derive(ToolContext)]
struct App {
    primary: Db,
    replica: std::sync::Arc<Db>,
}

fn main() {}
