use tool_runtime::ToolError;

#[derive(ToolError)]
enum OrderError {
    #[tool_error(not_found)]
    Missing,
    #[tool_error(conflict)]
    Shipped,
}

fn main() {
    let _ = |error: OrderError| ToolError::from(error);
}
