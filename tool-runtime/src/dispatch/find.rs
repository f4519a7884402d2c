//! Finds the tool. A near name is suggested, never run: `unlock_door` is near `lock_door`.

use tool_schema::text::{list, nearest, quote};

use crate::catalog::{RegisteredTool, View};
use crate::declaration::Declaration;
use crate::error::{ErrorKind, Stage, ToolError};

pub(super) fn find<'v>(view: &'v View, name: &str) -> Result<&'v RegisteredTool, ToolError> {
    view.get(name)
        .ok_or_else(|| unknown_tool(name, &view.declarations))
}

fn unknown_tool(name: &str, in_view: &[Declaration]) -> ToolError {
    let names = || in_view.iter().map(Declaration::name);
    let near = nearest(name, names());
    let error = ToolError::new(
        ErrorKind::UnknownTool,
        format!("There is no tool named {}.", quote(name)),
    )
    .at(Stage::NotRun);
    if in_view.is_empty() {
        error.with_hint("You have no tools here: answer without one.")
    } else if near.is_empty() {
        error.with_hint(format!(
            "Call one of your tools by its exact name: {}.",
            list(names())
        ))
    } else {
        error.with_did_you_mean(near)
    }
}
