use tool_runtime::ToolContext;

struct Db;

#[derive(ToolContext)]
struct App<S> {
    db: Db,
    store: S,
}

fn main() {}
