//! Warns of a result type that serializes to something other than what its author means.

/// The warning for a tool whose result has this [`type_name`](std::any::type_name), if it needs one.
pub fn result_warning(type_name: &str) -> Option<String> {
    let mut paths = type_name.split(|c: char| !c.is_alphanumeric() && !matches!(c, '_' | ':'));
    // The runtime does not depend on rmcp, so it can know the type only by name.
    let is_rmcp =
        paths.any(|path| path.starts_with("rmcp::") && path.ends_with("::CallToolResult"));
    is_rmcp.then(|| {
        "it returns rmcp's `CallToolResult`, which is sent as JSON and counts as a success even with \
         `isError`; return `tool_mcp::into_output(result)`, from tool-mcp's feature `rmcp`"
            .to_owned()
    })
}
