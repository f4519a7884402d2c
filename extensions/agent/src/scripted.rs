//! A model for tests and demonstrations.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use futures_util::stream;
use serde_json::Value;

use crate::model::{Model, ModelError, Response};

/// A model that plays a list of responses, and keeps the requests.
///
/// ```
/// use serde_json::json;
/// use tool_agent::{Agent, Format, Scripted, Step};
/// use tool_runtime::{Registry, tool, tools};
///
/// /// Count the orders that have not been shipped.
/// #[tool(read_only)]
/// fn count_open_orders() -> u32 {
///     7
/// }
///
/// # #[tokio::main] async fn main() -> Result<(), Box<dyn std::error::Error>> {
/// let model = Scripted::new([
///     json!({"stop_reason": "tool_use", "content": [
///         {"type": "tool_use", "id": "t1", "name": "count_open_orders", "input": {}}]}),
///     json!({"stop_reason": "end_turn", "content": [{"type": "text", "text": "Seven."}]}),
/// ]);
/// let mut chat = Agent::new(Registry::new(tools![count_open_orders])?, Format::Anthropic).chat();
/// chat.say("How many orders are open?");
/// assert_eq!(chat.run(&model, &()).await?, Step::Answer("Seven.".into()));
///
/// // The second request has the tool's result.
/// assert_eq!(model.requests()[1]["messages"][2]["content"][0]["content"], "7");
/// # Ok(()) }
/// ```
#[derive(Debug)]
pub struct Scripted {
    responses: Mutex<VecDeque<Value>>,
    requests: Mutex<Vec<Value>>,
}

impl Scripted {
    /// Answers each request with the next of `responses`, and fails after the last. A response that is
    /// a JSON array is streamed, one item to a chunk.
    pub fn new(responses: impl IntoIterator<Item = Value>) -> Self {
        Self {
            responses: Mutex::new(responses.into_iter().collect()),
            requests: Mutex::default(),
        }
    }

    /// The requests so far, in order.
    pub fn requests(&self) -> Vec<Value> {
        lock(&self.requests).clone()
    }
}

impl Model for Scripted {
    async fn send(&self, request: Value) -> Result<Response, ModelError> {
        lock(&self.requests).push(request);
        match lock(&self.responses).pop_front() {
            Some(Value::Array(chunks)) => {
                Ok(Response::chunks(stream::iter(chunks.into_iter().map(Ok))))
            }
            Some(response) => Ok(Response::whole(response)),
            None => Err(ModelError::new("the script has no more responses")),
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
