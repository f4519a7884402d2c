use tool_schema::json::Json;

use super::handlers::DynHandlers;
use crate::call::CallOptions;
use crate::catalog::{RegisteredTool, View};

/// One call whose arguments are valid, with all that its stages need.
pub(super) struct Invocation<'j> {
    pub(super) view: &'j View,
    pub(super) handlers: &'j dyn DynHandlers,
    pub(super) tool: &'j RegisteredTool,
    pub(super) arguments: &'j Json<'j>,
    pub(super) options: &'j CallOptions,
}
