//! The request that a running call answers to. From 2026-07-28 on, each question ends one request,
//! and its answer begins another.

use std::sync::Arc;

use rmcp::model::{ElicitRequest, ElicitResult};
use tokio::sync::{mpsc, oneshot};

use super::RequestContext;

tokio::task_local! {
    pub(super) static CALLER: Arc<Caller>;
}

pub(super) struct Caller {
    pub(super) rpc: RequestContext,
    pub(super) tool: String,
    pub(super) questions: mpsc::UnboundedSender<OpenQuestion>,
}

pub(super) struct OpenQuestion {
    pub(super) request: ElicitRequest,
    pub(super) answer: oneshot::Sender<ElicitResult>,
}

/// The latest request of the call that is running, if its client can be asked.
pub(super) fn latest_request() -> Option<RequestContext> {
    CALLER.try_with(|caller| caller.rpc.clone()).ok()
}
