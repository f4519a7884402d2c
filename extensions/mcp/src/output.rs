//! Converts an MCP tool result to what a tool returns.

use rmcp::model::{CallToolResult, ContentBlock, MetaObject, ResourceContents};
use serde_json::Value;
use tool_runtime::{ErrorKind, Output, Resource, ToolError};
use tool_schema::meta;

/// What stands for a kind of part that a later rmcp adds.
const UNKNOWN_PART: &str = "[a part of an unknown kind, left out]";

/// Converts rmcp's result to what a tool returns, so that a failure counts as one.
///
/// Text, images, audio, resources, the structured value and `_meta` are kept. A part's annotations
/// are not, nor is a link's title, description, size or icons.
///
/// ```
/// use rmcp::model::{CallToolResult, ContentBlock};
/// use tool_runtime::{Output, ToolError, tool};
///
/// /// Print the day's labels.
/// #[tool(writes)]
/// fn print_labels() -> Result<Output, ToolError> {
///     tool_mcp::into_output(CallToolResult::error(vec![ContentBlock::text("Out of paper.")]))
/// }
///
/// assert_eq!(print_labels().unwrap_err().message(), "Out of paper.");
/// ```
///
/// # Errors
/// If the result has `isError`. The model reads its text, as it does that of an `Err(String)`.
#[cfg_attr(not(feature = "rmcp"), allow(unreachable_pub))]
pub fn into_output(result: CallToolResult) -> Result<Output, ToolError> {
    let (mut parts, value) = (result.content, result.structured_content);
    if result.is_error == Some(true) {
        return Err(failure(parts, value));
    }
    let mut output = Output::new();
    if let Some(value) = value {
        // MCP repeats the value as text. Without that copy, the cap can cut it as JSON.
        if is_only_text(&parts, &value) {
            parts.retain(|part| !matches!(part, ContentBlock::Text(_)));
        }
        output = output.with_json(value);
    }
    let output = parts.into_iter().fold(output, with_part);
    Ok(entries(result.meta).fold(output, |output, (key, value)| output.with_meta(key, value)))
}

/// An error is only text, so any other part becomes a line that names it.
fn failure(mut parts: Vec<ContentBlock>, value: Option<Value>) -> ToolError {
    parts.retain(|part| {
        part.as_text()
            .is_none_or(|text| !text.text.trim().is_empty())
    });
    let has_text = parts.iter().any(|part| part.as_text().is_some());
    let output = parts.into_iter().fold(Output::new(), with_part);
    let mut lines: Vec<_> = output.content().iter().map(ToString::to_string).collect();
    lines.extend(value.filter(|_| !has_text).map(|value| value.to_string()));
    ToolError::new(ErrorKind::Unknown, lines.join("\n"))
}

/// Whether `parts` has one text, which is the JSON of `value`.
fn is_only_text(parts: &[ContentBlock], value: &Value) -> bool {
    let mut texts = parts.iter().filter_map(ContentBlock::as_text);
    let (Some(only), None) = (texts.next(), texts.next()) else {
        return false;
    };
    // A string is shown without its quotes, so its JSON is another text.
    !value.is_string() && serde_json::from_str::<Value>(&only.text).is_ok_and(|read| read == *value)
}

fn with_part(output: Output, part: ContentBlock) -> Output {
    let (resource, mime_type, meta) = match part {
        ContentBlock::Text(text) => return output.with_text(text.text),
        ContentBlock::Image(image) => return output.with_base64_image(image.data, image.mime_type),
        ContentBlock::Audio(audio) => return output.with_base64_audio(audio.data, audio.mime_type),
        ContentBlock::ResourceLink(link) => {
            let resource = Resource::new(link.uri).with_name(link.name);
            (resource, link.mime_type, link.meta)
        }
        ContentBlock::Resource(embedded) => match embedded.resource {
            ResourceContents::TextResourceContents {
                uri,
                mime_type,
                text,
                meta,
            } => (Resource::new(uri).with_text(text), mime_type, meta),
            ResourceContents::BlobResourceContents {
                uri,
                mime_type,
                blob,
                meta,
            } => (Resource::new(uri).with_base64(blob), mime_type, meta),
            _ => return output.with_text(UNKNOWN_PART),
        },
        _ => return output.with_text(UNKNOWN_PART),
    };
    let resource = mime_type
        .into_iter()
        .fold(resource, Resource::with_mime_type);
    output.with_resource(entries(meta).fold(resource, |resource, (key, value)| {
        resource.with_meta(key, value)
    }))
}

/// Only the runtime may write its own keys.
fn entries(meta: Option<MetaObject>) -> impl Iterator<Item = (String, Value)> {
    let entries = meta.into_iter().flat_map(|meta| meta.0);
    entries.filter(|(key, _)| !key.starts_with(meta::PREFIX))
}
