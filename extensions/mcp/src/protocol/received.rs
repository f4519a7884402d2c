use std::sync::Arc;

use tool_runtime::Arguments;

use super::RequestContext;
use crate::in_flight::Permit;

/// What our transports add to the extensions of a `tools/call`. rmcp's own transports do not.
#[derive(Debug, Clone)]
pub(crate) struct Received {
    /// The text of the arguments, if it was taken out of the message before rmcp parsed that.
    pub(crate) arguments: Option<String>,
    pub(crate) permit: Arc<Permit>,
}

/// The arguments as the client wrote them, where a transport kept their text.
pub(super) fn sent_arguments(rpc: &RequestContext) -> Option<Arguments<'_>> {
    let received = rpc.extensions.get::<Received>()?;
    received.arguments.as_ref().map(Arguments::from)
}

/// Ends when the server begins to shut down.
pub(super) async fn draining(rpc: &RequestContext) {
    match rpc.extensions.get::<Received>() {
        Some(received) => received.permit.draining().await,
        None => std::future::pending().await,
    }
}
