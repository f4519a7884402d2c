use tool_runtime::tool;

/// Find orders.
#[tool(read_only)]
fn find(
    /// Words to look for.
    #[arg(alias = "limit")]
    query: String,
    /// The most to give.
    limit: u8,
) -> String {
    query.repeat(limit.into())
}

fn main() {}
