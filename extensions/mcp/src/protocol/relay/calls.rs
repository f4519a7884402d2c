//! Runs a call so that it can ask, and keeps it between a question and its answer.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ErrorData, InputRequest, InputRequiredResult,
};
use serde_json::from_value;
use tokio::sync::mpsc;
use tokio_util::sync::{CancellationToken, DropGuard};
use tool_runtime::{Call, ErrorKind, Outcome, ToolError};

use crate::protocol::caller::{CALLER, Caller, OpenQuestion};
use crate::protocol::received::draining;
use crate::protocol::revision::Revision;
use crate::protocol::{Admission, RequestContext, call, confirm, result};

/// How long a person has to answer, which is as long as for a confirmation.
pub(super) const PATIENCE: Duration = Duration::from_secs(15 * 60);
/// The question's key among a result's `inputRequests`, and the start of its `requestState`.
const QUESTION: &str = "question:";

type Response = Result<CallToolResponse, ErrorData>;

/// The calls that wait for an answer. Each keeps its first request's permit, which bounds their number.
#[derive(Clone, Default)]
pub(in crate::protocol) struct Calls(Arc<Mutex<HashMap<String, Waiting>>>);

struct Running {
    future: BoxFuture<'static, Response>,
    tool: String,
    subject: Option<String>,
    /// Outlives the first request, whose own token is cancelled once that is answered.
    cancellation: CancellationToken,
    ask: mpsc::UnboundedSender<OpenQuestion>,
    questions: mpsc::UnboundedReceiver<OpenQuestion>,
}

struct Waiting {
    call: Running,
    question: OpenQuestion,
    _expiry: DropGuard,
}

impl Calls {
    /// As [`call::handle`]. Only `subject`, who made a call, can answer its question.
    pub(in crate::protocol) async fn handle<C: Send + Sync + 'static>(
        &self,
        request: CallToolRequestParams,
        admission: Admission<C>,
        subject: Option<String>,
        rpc: &RequestContext,
        relies_on_client: bool,
    ) -> Response {
        let state = request
            .request_state
            .as_deref()
            .filter(|state| state.starts_with(QUESTION));
        let is_in_view =
            (admission.as_ref()).is_ok_and(|(view, _)| view.declaration(&request.name).is_some());
        if let Some(state) = state.filter(|_| is_in_view) {
            return self.resume(state, &request, subject, rpc).await;
        }
        if !confirm::can_ask(rpc) {
            return call::handle(request, admission, rpc, relies_on_client).await;
        }
        let (ask, questions) = mpsc::unbounded_channel();
        let mut own = rpc.clone();
        own.ct = CancellationToken::new();
        let call = Running {
            tool: request.name.to_string(),
            subject,
            cancellation: own.ct.clone(),
            future: async move { call::handle(request, admission, &own, relies_on_client).await }
                .boxed(),
            ask,
            questions,
        };
        self.run(call, rpc).await
    }

    async fn resume(
        &self,
        state: &str,
        request: &CallToolRequestParams,
        subject: Option<String>,
        rpc: &RequestContext,
    ) -> Response {
        let is_own = |it: &Waiting| it.call.tool == request.name && it.call.subject == subject;
        let waiting = {
            let mut calls = self.lock();
            calls
                .get(state)
                .is_some_and(is_own)
                .then(|| calls.remove(state))
                .flatten()
        };
        let Some(Waiting { call, question, .. }) = waiting else {
            return Ok(expired(&request.name, rpc));
        };
        let answer = request
            .input_responses
            .as_ref()
            .and_then(|answers| answers.get(QUESTION));
        let Some(answer) = answer.and_then(|answer| from_value(answer.clone()).ok()) else {
            return self.wait(call, question, rpc);
        };
        // The asker may have stopped waiting, and then the call's result says so.
        _ = question.answer.send(answer);
        self.run(call, rpc).await
    }

    /// Runs the call until it ends or asks.
    async fn run(&self, mut call: Running, rpc: &RequestContext) -> Response {
        let caller = Arc::new(Caller {
            rpc: rpc.clone(),
            tool: call.tool.clone(),
            questions: call.ask.clone(),
        });
        let question = loop {
            tokio::select! {
                biased;
                () = rpc.ct.cancelled(), if !call.cancellation.is_cancelled() => call.cancellation.cancel(),
                response = CALLER.scope(Arc::clone(&caller), &mut call.future) => return response,
                Some(question) = call.questions.recv(), if !call.cancellation.is_cancelled() => break question,
            }
        };
        self.wait(call, question, rpc)
    }

    fn wait(&self, call: Running, question: OpenQuestion, rpc: &RequestContext) -> Response {
        let mut random = [0; 16];
        getrandom::fill(&mut random).map_err(|_| {
            ErrorData::internal_error("The server has no source of randomness.", None)
        })?;
        let state = format!("{QUESTION}{:032x}", u128::from_le_bytes(random));
        let asked = [(
            QUESTION.to_owned(),
            InputRequest::Elicitation(question.request.clone()),
        )];
        let resumed = CancellationToken::new();
        let waiting = Waiting {
            call,
            question,
            _expiry: resumed.clone().drop_guard(),
        };
        self.lock().insert(state.clone(), waiting);

        let (calls, key, rpc) = (self.clone(), state.clone(), rpc.clone());
        tokio::spawn(resumed.run_until_cancelled_owned(async move {
            _ = tokio::time::timeout(PATIENCE, draining(&rpc)).await;
            // Dropping the call cancels it at its server, which must not happen under the lock.
            let abandoned = calls.lock().remove(&key);
            drop(abandoned);
        }));
        Ok(InputRequiredResult::new(Some(asked.into()), Some(state)).into())
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<String, Waiting>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The call had begun, so it must not be taken for a new one and run again.
fn expired(tool: &str, rpc: &RequestContext) -> CallToolResponse {
    let message =
        "The call that asked this question is no longer waiting, so how it ended is not known.";
    let error = ToolError::new(ErrorKind::Unknown, message)
        .with_code("outcome_unknown")
        .with_retryable(false)
        .with_hint("It may have taken effect: check before you call it again.");
    let outcome = Outcome::refused(&Call::new(tool, "{}"), error);
    result::convert(&outcome, None, Revision::of(rpc)).into()
}
