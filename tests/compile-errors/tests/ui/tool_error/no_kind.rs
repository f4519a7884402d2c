use tool_runtime::ToolError;

#[derive(Debug, thiserror::Error, ToolError)]
enum OrderError {
    #[error("No such order.")]
    Missing,
}

fn main() {
    let _ = |error: OrderError| ToolError::from(error);
}
