use tool_runtime::ToolError;

#[derive(Debug, thiserror::Error, ToolError)]
enum OrderError {
    #[error("No such order.")]
    #[tool_error(not_found, hint = "Check {emial}.")]
    Missing { email: String },
}

fn main() {
    let _ = |error: OrderError| ToolError::from(error);
}
