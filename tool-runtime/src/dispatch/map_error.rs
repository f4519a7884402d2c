//! Fits a function's error to the tool that raised it, and to the view that it was called through.

use crate::ToolError;
use crate::error::Stage;
use crate::registry::{Entry, View};
use crate::text::tame;

/// The most characters that `reveal_errors` shows.
const REVEALED: usize = 200;

pub(super) fn map_error(
    view: &View,
    entry: &Entry,
    mut error: ToolError,
    stage: Stage,
) -> ToolError {
    (error.0.stage, error.0.mapped) = (stage, true);
    error.0.use_instead = error.use_instead().and_then(|target| {
        let target = view.visible(view.shared.names.resolve(entry.index, target)?)?;
        Some(target.declaration.name().to_owned())
    });
    if view.shared.options.reveal_errors
        && let Some(cause) = error.cause_text().filter(|cause| cause != error.message())
    {
        error.0.message = Some(format!(
            "{} Cause: {}",
            error.message(),
            tame(&cause, REVEALED)
        ));
    }
    error
}
