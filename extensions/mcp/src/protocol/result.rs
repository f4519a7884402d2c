//! Converts an `Outcome` to the result of `tools/call`.

use rmcp::model::{CallToolResult, ContentBlock, ResourceContents};
use serde_json::Value;
use tool_runtime::{Content, Outcome, Resource};
use tool_schema::names::link_name;

use super::revision::Revision;
use super::schema;

const TEXT_ONLY: &str = "The call itself succeeded. It is marked as an error only because its result, \
    above, does not fit the tool's output schema. Use it as it is, and do not repeat a change.";

pub(super) fn convert(
    outcome: &Outcome,
    output_schema: Option<&Value>,
    revision: Revision,
) -> CallToolResult {
    if outcome.is_error() {
        return CallToolResult::error(vec![ContentBlock::text(outcome.text())]);
    }
    let parts = outcome.content();
    let mut content: Vec<_> = parts
        .iter()
        .filter_map(|part| block(part, revision))
        .collect();
    let structured = outcome.json().and_then(|value| match output_schema {
        Some(output) => schema::structured(output, value, revision),
        None => value.is_object().then(|| value.clone()),
    });
    if output_schema.is_some() && structured.is_none() {
        // Clients discard a success that lacks `structuredContent`, but pass on the text of an error.
        content.push(ContentBlock::text(TEXT_ONLY));
        return CallToolResult::error(content);
    }
    let mut result = CallToolResult::success(content);
    result.structured_content = structured;
    result
}

fn block(part: &Content, revision: Revision) -> Option<ContentBlock> {
    match part {
        Content::Text(text) => Some(ContentBlock::text(text)),
        Content::Image(image) => Some(ContentBlock::image(image.base64(), image.mime_type())),
        Content::Resource(resource) => Some(resource_block(resource, revision)),
        _ => None,
    }
}

fn resource_block(resource: &Resource, revision: Revision) -> ContentBlock {
    let (uri, mime_type) = (resource.uri(), resource.mime_type().map(str::to_owned));
    match resource.text() {
        Some(text) => ContentBlock::resource(ResourceContents::TextResourceContents {
            uri: uri.to_owned(),
            mime_type,
            text: text.to_owned(),
            meta: None,
        }),
        None if revision == Revision::Early => ContentBlock::text(uri),
        None => {
            let mut link = rmcp::model::Resource::new(uri, link_name(uri));
            link.mime_type = mime_type;
            ContentBlock::resource_link(link)
        }
    }
}
