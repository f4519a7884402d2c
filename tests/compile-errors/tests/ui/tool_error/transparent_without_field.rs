use tool_runtime::ToolError;

#[derive(Debug, thiserror::Error, ToolError)]
enum OrderError {
    #[error("No such order.")]
    #[tool_error(transparent)]
    Missing,
}

fn main() {
    let _ = |error: OrderError| ToolError::from(error);
}
