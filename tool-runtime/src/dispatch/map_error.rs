//! Completes a function's error for its tool, and for the view that it was called through.

use tool_schema::text::escape_truncated;

use super::invocation::Invocation;
use crate::error::{Stage, ToolError};

/// The most characters that `reveal_errors` shows.
const REVEALED: usize = 200;

impl Invocation<'_> {
    pub(super) fn map_error(&self, mut error: ToolError, stage: Stage) -> ToolError {
        let (view, tool) = (self.view, self.tool);
        (error.0.stage, error.0.mapped) = (stage, true);
        error.0.use_instead = error.use_instead().and_then(|target| {
            let target = view.visible(view.catalog.names.resolve(tool.index, target)?)?;
            Some(target.declaration.name().to_owned())
        });
        if view.catalog.config.reveal_errors
            && let Some(cause) = error.cause_text().filter(|cause| cause != error.message())
        {
            error.0.message = Some(format!(
                "{} Cause: {}",
                error.message(),
                escape_truncated(&cause, REVEALED)
            ));
        }
        error
    }
}
