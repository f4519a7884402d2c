use tool_runtime::ToolError;

#[derive(Debug, thiserror::Error, ToolError)]
#[tool_error(hint = "Ask the user.")]
enum OrderError {
    #[error("No such order.")]
    #[tool_error(not_found)]
    Missing,
}

fn main() {
    let _ = |error: OrderError| ToolError::from(error);
}
