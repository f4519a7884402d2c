//! How a server's result or failure reads to a model.

use rmcp::model::{CallToolResult, ContentBlock, MetaObject};
use serde_json::{Value, from_value};
use tool_runtime::{ErrorKind, Output, ToolError};
use tool_schema::json::rewrite_value_strings;

use super::error::{ClientError, ClientErrorKind};
use super::secrets::Secrets;
use crate::output::into_output;

const INVALID_PARAMS: i64 = -32602;

pub(super) fn output(result: Value, secrets: &Secrets) -> Result<Output, ToolError> {
    let mut fields = match result {
        Value::Object(fields) => fields,
        _ => Default::default(),
    };
    let value = fields
        .remove("structuredContent")
        .filter(|value| !value.is_null());
    let parts = match fields.remove("content") {
        Some(Value::Array(parts)) => parts,
        None | Some(Value::Null) if value.is_some() => Vec::new(),
        _ => {
            return Err(unreadable(ClientError::protocol(
                "the server's answer to `tools/call` has no `content`",
            )));
        }
    };
    let mut result = CallToolResult::success(parts.into_iter().map(part).collect());
    result.structured_content = value;
    result.is_error = fields.get("isError").and_then(Value::as_bool);
    if let Some(Value::Object(meta)) = fields.remove("_meta") {
        // The protocol's own keys describe this one hop.
        let meta = meta
            .into_iter()
            .filter(|(key, _)| !key.starts_with("io.modelcontextprotocol/"));
        result.meta = Some(MetaObject(meta.collect()));
    }
    into_output(result).map_err(|error| reported(secrets.redact(error.message())))
}

/// Hides secrets in a result that stays JSON, if it is an error.
pub(super) fn redact_error(result: &mut Value, secrets: &Secrets) {
    if result["isError"] == true {
        rewrite_value_strings([result], &mut |text| *text = secrets.redact(text));
    }
}

/// One bad part must not cost the others.
fn part(mut part: Value) -> ContentBlock {
    if let Some(fields) = part.as_object_mut() {
        fields.remove("annotations");
    }
    from_value(part)
        .unwrap_or_else(|_| ContentBlock::text("[a part that cannot be read, left out]"))
}

/// MCP's errors have no kinds, so only their words say whether another try could work.
fn reported(message: String) -> ToolError {
    ToolError::new(ErrorKind::Unknown, message)
        .with_code("tool_error")
        .with_retryable(false)
        .with_hint("Follow any advice above, or fix the mistake; otherwise tell the user.")
}

fn unreadable(error: ClientError) -> ToolError {
    let message = "The tool's server sent an answer that is too large or cannot be read.";
    ToolError::new(ErrorKind::Unknown, message)
        .with_retryable(false)
        .with_source(error)
}

/// The model is told what follows from the failure. Its cause is for the host's logs.
pub(super) fn failure(error: ClientError, is_safe_to_repeat: bool) -> ToolError {
    if error.kind() != ClientErrorKind::Refused {
        tracing::warn!(%error, "a call to an MCP server failed");
    }
    let told = match error.kind() {
        ClientErrorKind::Refused if error.code == Some(INVALID_PARAMS) => {
            return ToolError::invalid_arguments(error.message());
        }
        ClientErrorKind::Refused => return reported(error.message().to_owned()),
        ClientErrorKind::Protocol => return unreadable(error),
        ClientErrorKind::Unauthorized => ToolError::forbidden("The tool's server refused access."),
        ClientErrorKind::InvalidSetting | ClientErrorKind::Unavailable => {
            ToolError::unavailable("The tool was not run: its server is not available.")
        }
        ClientErrorKind::Timeout => ToolError::timeout("The tool's server gave no answer in time."),
        ClientErrorKind::Disconnected if is_safe_to_repeat => {
            ToolError::unavailable("The tool's server stopped before it answered.")
        }
        ClientErrorKind::Disconnected => {
            let message =
                "The tool's server stopped before it answered, so how the call ended is not known.";
            ToolError::new(ErrorKind::Unknown, message).with_code("outcome_unknown")
        }
    };
    told.with_source(error)
}

pub(super) fn changed() -> ToolError {
    ToolError::forbidden("The tool was not run: its server has changed it since it was approved.")
        .with_code("tool_changed")
}
