use tool_runtime::ToolContext;

struct Db;

#[derive(ToolContext)]
struct App {
    primary: Db,
    #[context(skp)]
    replica: Db,
}

fn main() {}
