use tool_runtime::ToolError;

#[derive(Debug, thiserror::Error, ToolError)]
enum OrderError {
    #[error("No such order.")]
    #[tool_error(rate_limited)]
    Busy(#[tool_error(retry_after)] u64),
}

fn main() {
    let _ = |error: OrderError| ToolError::from(error);
}
