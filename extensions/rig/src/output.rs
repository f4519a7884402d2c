//! Converts an `Outcome` to rig's output or error.

use rig_core::message::{ImageMediaType, MimeType, ToolResultContent};
use rig_core::tool::{ToolErrorKind, ToolExecutionError, ToolOutput};
use tool_runtime::{Content, ErrorKind, Outcome, ToolError};

pub(crate) fn convert(outcome: &Outcome) -> Result<ToolOutput, ToolExecutionError> {
    if let Some(error) = outcome.error() {
        return Err(execution_error(error, outcome.text()));
    }
    let content = outcome.content();
    if content.iter().any(|part| image(part).is_some()) {
        return ToolOutput::content(content.iter().flat_map(content_parts).collect());
    }
    // The result goes as text, since the runtime may have added notes after the JSON.
    Ok(ToolOutput::text(outcome.text()))
}

/// The type and the Base64 of an image, or of a binary resource that is one.
fn image(part: &Content) -> Option<(&str, &str)> {
    match part {
        Content::Image(image) => Some((image.mime_type(), image.base64())),
        Content::Resource(resource) => {
            let mime_type = resource.mime_type()?;
            ImageMediaType::from_mime_type(mime_type)?;
            Some((mime_type, resource.base64()?))
        }
        _ => None,
    }
}

fn content_parts(part: &Content) -> Vec<ToolResultContent> {
    let text = || ToolResultContent::text(part.to_string());
    let Some((mime_type, base64)) = image(part) else {
        return vec![text()];
    };
    let image = match ImageMediaType::from_mime_type(mime_type) {
        Some(kind) => ToolResultContent::image_base64(base64, Some(kind), None),
        None => {
            ToolResultContent::text(format!("[image: {mime_type}, a type that cannot be shown]"))
        }
    };
    match part {
        Content::Resource(_) => vec![text(), image],
        _ => vec![image],
    }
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
