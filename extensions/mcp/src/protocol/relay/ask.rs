//! Puts one question to the client of the call that is running.

use std::sync::Arc;

use rmcp::model::{
    CancelledNotificationParam, ClientResult, ElicitRequest, ElicitRequestParams, ElicitResult,
    ElicitationAction, RequestId, ServerRequest,
};
use rmcp::service::PeerRequestOptions;
use rmcp::{Peer, RoleServer};
use serde_json::{Value, from_value};
use tokio::sync::oneshot;

use super::calls::PATIENCE;
use crate::client::{Answer, Question};
use crate::protocol::RequestContext;
use crate::protocol::caller::{CALLER, OpenQuestion};
use crate::protocol::received::draining;
use crate::protocol::revision::Revision;

/// Passes a server's question on to the client of your own [`Server`](crate::Server), under the name
/// of the tool that asks. The two may speak different revisions.
///
/// It declines if that client cannot show a form, or if the question [names no call](Question::tool).
///
/// ```no_run
/// use std::process::Command;
/// use tool_mcp::{Client, Server, ask_client};
/// use tool_runtime::Registry;
///
/// # async fn run() -> Result<(), Box<dyn std::error::Error>> {
/// let git = Client::builder().on_question(ask_client).spawn(Command::new("mcp-server-git")).await?;
/// Server::new(Registry::new(git.tools().await?)?, ()).serve_stdio().await?;
/// # Ok(())
/// # }
/// ```
pub async fn ask_client(question: Question) -> Answer {
    let Ok(caller) = CALLER.try_with(Arc::clone) else {
        return Answer::Decline;
    };
    let Ok(requested_schema) = from_value(question.schema().clone()) else {
        tracing::warn!(
            caller.tool,
            "a question's form is malformed, so it is declined"
        );
        return Answer::Decline;
    };
    let request = ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        // With this, no server can pass its question off as another's, or as a confirmation of ours.
        message: format!("{} asks:\n\n{}", caller.tool, question.message()),
        requested_schema,
    });
    let result = if Revision::of(&caller.rpc) >= Revision::Stateless {
        let (answer, answered) = oneshot::channel();
        _ = caller.questions.send(OpenQuestion { request, answer });
        drop(caller);
        answered.await.ok()
    } else {
        send(request, &caller.rpc).await
    };
    match result.map(|result| (result.action, result.content)) {
        Some((ElicitationAction::Accept, Some(Value::Object(fields)))) => Answer::Accept(fields),
        Some((ElicitationAction::Accept, None)) => Answer::Accept(Default::default()),
        Some((ElicitationAction::Decline, _)) => Answer::Decline,
        _ => Answer::Cancel,
    }
}

/// Up to 2025-11-25, a question is a request of the server's own.
async fn send(request: ElicitRequest, rpc: &RequestContext) -> Option<ElicitResult> {
    let (request, options) = (
        ServerRequest::ElicitRequest(request),
        PeerRequestOptions::with_timeout(PATIENCE),
    );
    let asked = rpc
        .peer
        .send_cancellable_request(request, options)
        .await
        .ok()?;
    let mut withdraw = Withdraw {
        peer: rpc.peer.clone(),
        id: Some(asked.id.clone()),
    };
    let response = tokio::select! {
        response = asked.await_response() => response,
        () = draining(rpc) => return None,
    };
    withdraw.id = None;
    match response {
        Ok(ClientResult::ElicitResult(result)) => Some(result),
        _ => None,
    }
}

/// Takes a question off the person's screen once nobody waits for its answer.
struct Withdraw {
    peer: Peer<RoleServer>,
    id: Option<RequestId>,
}

impl Drop for Withdraw {
    fn drop(&mut self) {
        if let (Some(id), Ok(runtime)) = (self.id.take(), tokio::runtime::Handle::try_current()) {
            let (peer, notice) = (
                self.peer.clone(),
                CancelledNotificationParam::new(Some(id), None),
            );
            runtime.spawn(async move { peer.notify_cancelled(notice).await });
        }
    }
}
