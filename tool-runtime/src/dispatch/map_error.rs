//! Fits a function's error to the tool that raised it, and to the view that it was called through.

use std::error::Error;

use crate::error::{Stage, chain};
use crate::registry::Entry;
use crate::text::tame;
use crate::{Registry, ToolError};

/// The most characters that `reveal_errors` shows.
const REVEALED: usize = 200;

pub(super) fn map_error<C>(
    registry: &Registry<C>,
    entry: &Entry,
    mut error: ToolError,
    stage: Stage,
) -> ToolError {
    (error.0.stage, error.0.mapped) = (stage, true);
    error.0.use_instead = error.use_instead().and_then(|target| {
        let target = registry.visible(registry.shared.names.resolve(entry.index, target)?)?;
        Some(target.declaration.name().to_owned())
    });
    if registry.shared.options.reveal_errors
        && let Some(cause) = cause(&error).filter(|cause| cause != error.message())
    {
        error.0.message = Some(format!(
            "{} Cause: {}",
            error.message(),
            tame(&cause, REVEALED)
        ));
    }
    error
}

/// The hidden cause and its own causes, on one line.
pub(crate) fn cause(error: &ToolError) -> Option<String> {
    let mut causes: Vec<_> = chain(error.source()?).map(ToString::to_string).collect();
    causes.dedup();
    Some(causes.join(": "))
}
