use tool_runtime::ToolError;

#[derive(Debug, thiserror::Error, ToolError)]
enum OrderError {
    #[error("No such order.")]
    #[tool_error(transparent, hint = "Ask the user.")]
    Missing(String),
}

fn main() {
    let _ = |error: OrderError| ToolError::from(error);
}
