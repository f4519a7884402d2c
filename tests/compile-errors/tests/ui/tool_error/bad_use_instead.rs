use tool_runtime::ToolError;

#[derive(Debug, thiserror::Error, ToolError)]
enum OrderError {
    #[error("No such order.")]
    #[tool_error(not_found, use_instead = "Try the archive.")]
    Missing,
}

fn main() {
    let _ = |error: OrderError| ToolError::from(error);
}
