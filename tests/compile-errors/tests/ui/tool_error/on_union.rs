use tool_runtime::ToolError;

#[derive(ToolError)]
union OrderError {
    code: u32,
}

fn main() {}
