use tool_runtime::ToolError;

#[derive(Debug, thiserror::Error, ToolError)]
enum OrderError {
    #[error("No such order.")]
    #[tool_error(not_found, did_you_mean)]
    Missing(Vec<String>),
}

fn main() {
    let _ = |error: OrderError| ToolError::from(error);
}
