//! Converts declarations to the result of `tools/list`.

use std::sync::Arc;

use rmcp::model::{CacheScope, ListToolsResult, Tool};
use serde_json::{from_value, json};
use tool_runtime::Declaration;

use super::revision::Revision;
use super::schema;

pub(super) fn list(declarations: &[Declaration], revision: Revision) -> ListToolsResult {
    let tools = declarations
        .iter()
        .map(|declaration| tool(declaration, revision));
    let mut list = ListToolsResult::with_all_items(tools.collect());
    // The view may differ from one request to the next.
    (list.ttl_ms, list.cache_scope) = (Some(0), Some(CacheScope::Private));
    list
}

fn tool(declaration: &Declaration, revision: Revision) -> Tool {
    let description = Some(declaration.description().to_owned().into());
    let mut tool = Tool::new_with_raw(
        declaration.name().to_owned(),
        description.filter(|_| !declaration.description().is_empty()),
        schema::input(declaration.input_schema()),
    );
    tool.title = declaration.title().map(str::to_owned);
    tool.output_schema = declaration
        .output_schema()
        .map(|output| Arc::new(schema::output(output, revision)));
    // These fields may be malformed in a dynamic tool, which must not fail the whole list.
    let mut declared = json!(declaration);
    tool.annotations = from_value(declared["annotations"].take()).ok();
    tool.icons = from_value(declared["icons"].take()).ok();
    tool.meta = from_value(declared["_meta"].take()).ok();
    tool
}
