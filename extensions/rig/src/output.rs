//! Converts an `Outcome` to rig's output or error.

use rig_core::message::{ImageMediaType, MimeType, ToolResultContent};
use rig_core::tool::{ToolErrorKind, ToolExecutionError, ToolOutput};
use tool_runtime::{Content, ErrorKind, Outcome, ToolError};

pub(crate) fn convert(outcome: &Outcome) -> Result<ToolOutput, ToolExecutionError> {
    match outcome.error() {
        Some(error) => Err(execution_error(error, outcome.text())),
        // The result goes as text, since the runtime may have added notes after the JSON.
        None if outcome.images().next().is_none() => Ok(ToolOutput::text(outcome.text())),
        None => ToolOutput::content(outcome.content().iter().filter_map(content_part).collect()),
    }
}

fn content_part(content: &Content) -> Option<ToolResultContent> {
    Some(match content {
        Content::Text(text) => ToolResultContent::text(text),
        Content::Image(image) => match ImageMediaType::from_mime_type(image.mime_type()) {
            Some(kind) => ToolResultContent::image_base64(image.base64(), Some(kind), None),
            None => ToolResultContent::text(format!(
                "[image: {}, a type that cannot be shown]",
                image.mime_type()
            )),
        },
        Content::Resource(resource) => ToolResultContent::text(match resource.text() {
            Some(text) => format!("[resource: {}]\n{text}", resource.uri()),
            None => format!("[resource: {}]", resource.uri()),
        }),
        _ => return None,
    })
}

/// This avoids `from_error`, which would show the model only "the tool failed".
fn execution_error(error: &ToolError, text: &str) -> ToolExecutionError {
    let kind = match error.kind() {
        ErrorKind::InvalidArguments => ToolErrorKind::InvalidArgs,
        ErrorKind::NotFound | ErrorKind::UnknownTool => ToolErrorKind::NotFound,
        ErrorKind::Forbidden => ToolErrorKind::PermissionDenied,
        ErrorKind::RateLimited => ToolErrorKind::RateLimited,
        ErrorKind::Unavailable => ToolErrorKind::Provider,
        ErrorKind::Timeout => ToolErrorKind::Timeout,
        ErrorKind::Cancelled => ToolErrorKind::Cancelled,
        _ => ToolErrorKind::Other,
    };
    ToolExecutionError::new(kind, text)
        .with_code(error.code())
        .with_retryable(error.is_retryable())
        .with_source(error.clone())
}
