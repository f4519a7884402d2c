//! Converts an `Outcome` to the result of `tools/call`.

use rmcp::model::{CallToolResult, ContentBlock, MetaObject, ResourceContents};
use serde_json::Value;
use tool_runtime::{Content, Outcome, Resource};
use tool_schema::meta;
use tool_schema::names::link_name;
use tool_schema::text::TEXT_ONLY;

use super::revision::Revision;
use super::schema;

pub(super) fn convert(
    outcome: &Outcome,
    output_schema: Option<&Value>,
    revision: Revision,
) -> CallToolResult {
    let mut result = without_meta(outcome, output_schema, revision);
    let mut meta = outcome.meta().cloned();
    if outcome.is_cut() {
        meta.get_or_insert_default()
            .insert(meta::CUT.into(), true.into());
    }
    result.meta = meta.map(MetaObject);
    result
}

fn without_meta(
    outcome: &Outcome,
    output_schema: Option<&Value>,
    revision: Revision,
) -> CallToolResult {
    if outcome.is_error() {
        return CallToolResult::error(vec![ContentBlock::text(outcome.text())]);
    }
    let parts = outcome.content();
    let mut content: Vec<_> = parts.iter().map(|part| block(part, revision)).collect();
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

fn block(part: &Content, revision: Revision) -> ContentBlock {
    match part {
        Content::Image(image) => ContentBlock::image(image.base64(), image.mime_type()),
        Content::Audio(audio) if revision > Revision::First => {
            ContentBlock::audio(audio.base64(), audio.mime_type())
        }
        Content::Resource(resource) => resource_block(resource, revision),
        text => ContentBlock::text(text.to_string()),
    }
}

fn resource_block(resource: &Resource, revision: Revision) -> ContentBlock {
    let (uri, mime_type) = (resource.uri(), resource.mime_type().map(str::to_owned));
    let meta = resource.meta().cloned().map(MetaObject);
    match (resource.text(), resource.base64()) {
        (Some(text), _) => ContentBlock::resource(ResourceContents::TextResourceContents {
            uri: uri.to_owned(),
            mime_type,
            text: text.to_owned(),
            meta,
        }),
        (_, Some(blob)) => ContentBlock::resource(ResourceContents::BlobResourceContents {
            uri: uri.to_owned(),
            mime_type,
            blob: blob.to_owned(),
            meta,
        }),
        _ if revision <= Revision::Early => ContentBlock::text(match resource.name() {
            Some(_) => Content::Resource(resource.clone()).to_string(),
            None => uri.to_owned(),
        }),
        _ => {
            let mut link =
                rmcp::model::Resource::new(uri, resource.name().unwrap_or(link_name(uri)));
            (link.mime_type, link.meta) = (mime_type, meta);
            ContentBlock::resource_link(link)
        }
    }
}
