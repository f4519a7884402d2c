//! Asks the user to approve a pending call, by elicitation. The token never appears in any text.

use std::time::SystemTime;

use rmcp::model::{
    BooleanSchema, CallToolRequestParams, CancelledNotificationParam, ClientResult, ElicitRequest,
    ElicitRequestParams, ElicitResult, ElicitationAction, ElicitationSchema, InputRequest,
    InputRequiredResult, PrimitiveSchemaDefinition, ServerRequest,
};
use rmcp::service::PeerRequestOptions;
use serde_json::Value;
use tool_runtime::{Decision, Pending, ToolError, escape_hidden};

use super::RequestContext;
use super::received::draining;

/// The question's key among a result's `inputRequests`.
const QUESTION: &str = "confirm";
/// The form's one field. It is required, so a client that accepts forms unseen approves nothing.
const APPROVE: &str = "approve";

pub(super) fn can_ask(rpc: &RequestContext) -> bool {
    let modes = rpc
        .client_capabilities()
        .and_then(|client| client.elicitation);
    modes.is_some_and(|modes| modes.supports_form())
}

/// Asks from 2026-07-28 on. The token needs no signature: the store binds it to its call and scope.
pub(super) fn input_required(pending: &Pending) -> InputRequiredResult {
    let questions = [(
        QUESTION.to_owned(),
        InputRequest::Elicitation(question(pending)),
    )];
    InputRequiredResult::new(Some(questions.into()), Some(pending.token().to_owned()))
}

/// The token and the decision in a repeated call. Without both it is a new call, and asks again.
pub(super) fn answered(request: &CallToolRequestParams) -> Option<(&str, Decision)> {
    let answer = request.input_responses.as_ref()?.get(QUESTION)?;
    let decision = decision(&serde_json::from_value(answer.clone()).ok()?)?;
    Some((request.request_state.as_deref()?, decision))
}

/// Asks up to 2025-11-25, and waits for as long as the token and the call last.
pub(super) async fn ask(pending: &Pending, rpc: &RequestContext) -> Result<Decision, ToolError> {
    let timeout = pending
        .expires_at()
        .duration_since(SystemTime::now())
        .unwrap_or_default();
    let request = ServerRequest::ElicitRequest(question(pending));
    let options = PeerRequestOptions::with_timeout(timeout);
    let asked = rpc.peer.send_cancellable_request(request, options).await;
    let asked = asked.map_err(|_| unanswered(pending))?;
    let id = asked.id.clone();
    let answer = tokio::select! {
        biased;
        () = rpc.ct.cancelled() => None,
        answer = asked.await_response() => Some(answer),
        // Nothing has run yet, so a shutdown does not wait for a person.
        () = draining(rpc) => None,
    };
    match answer {
        Some(Ok(ClientResult::ElicitResult(answer))) => decision(&answer),
        Some(_) => None,
        None => {
            let cancellation = CancelledNotificationParam::new(Some(id), None);
            if let Err(error) = rpc.peer.notify_cancelled(cancellation).await {
                tracing::debug!(%error, "a question was not withdrawn");
            }
            None
        }
    }
    .ok_or_else(|| unanswered(pending))
}

fn unanswered(pending: &Pending) -> ToolError {
    let tool = pending.tool();
    ToolError::forbidden(format!(
        "{tool} was not run: it needs the user's approval, and no answer came."
    ))
    .with_code("confirmation_unanswered")
    .with_hint("Tell the user. If they still want it, call it again, and they will be asked anew.")
}

fn question(pending: &Pending) -> ElicitRequest {
    let field = PrimitiveSchemaDefinition::Boolean(BooleanSchema::new().title("Approve"));
    let form = ElicitationSchema::new([(APPROVE.to_owned(), field)].into());
    let message = format!(
        "{}\n\n{} {:#}",
        pending.reason(),
        pending.tool(),
        pending.arguments()
    );
    ElicitRequest::new(ElicitRequestParams::FormElicitationParams {
        meta: None,
        message: escape_hidden(&message),
        requested_schema: form.with_required(vec![APPROVE.to_owned()]),
    })
}

fn decision(answer: &ElicitResult) -> Option<Decision> {
    // A form may leave out a box that was not ticked.
    let ticked = answer.content.as_ref().and_then(|form| form.get(APPROVE));
    let reason = match answer.action {
        ElicitationAction::Accept if ticked.map_or(Some(false), Value::as_bool)? => {
            return Some(Decision::Approve);
        }
        ElicitationAction::Cancel => "none; they dismissed the question.",
        _ => "",
    };
    Some(Decision::Deny(reason.into()))
}
