use tool_runtime::ToolError;

#[derive(Debug, thiserror::Error, ToolError)]
enum OrderError {
    #[error("No such order.")]
    #[tool_error(not_found)]
    Missing(
        #[tool_error(did_you_mean)] String,
        #[tool_error(did_you_mean)] String,
    ),
}

fn main() {
    let _ = |error: OrderError| ToolError::from(error);
}
