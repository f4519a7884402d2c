//! Answers MCP's requests from a registry, whatever the transport.

mod call;
#[cfg(feature = "client")]
mod caller;
mod confirm;
pub(crate) mod connection;
pub(crate) mod handler;
mod listing;
mod param_headers;
pub(crate) mod received;
#[cfg(feature = "client")]
pub(crate) mod relay;
mod result;
mod revision;
#[cfg(feature = "rmcp")]
pub(crate) mod routes;
mod run;
mod schema;

use std::sync::Arc;

use rmcp::model::ErrorData;
use serde_json::json;
use tool_runtime::{ErrorKind, Registry, ToolError};

/// One request's metadata, with the peer through which to reach its client.
type RequestContext = rmcp::service::RequestContext<rmcp::RoleServer>;
/// The view and the context of one request, or why the request is refused.
type Admission<C> = Result<(Registry<C>, Arc<C>), ToolError>;

/// A JSON-RPC error, for the few failures that no tool result can carry.
fn protocol_error(error: &ToolError) -> ErrorData {
    let build = match error.kind() {
        ErrorKind::UnknownTool | ErrorKind::InvalidArguments => ErrorData::invalid_params,
        ErrorKind::Forbidden | ErrorKind::NotFound => ErrorData::invalid_request,
        _ => ErrorData::internal_error,
    };
    build(error.to_string(), Some(json!(error)))
}
