//! A model for tests and demonstrations.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use futures_util::stream;
use serde_json::Value;

use crate::model::{Model, ModelError, Response};

/// A model that plays a list of responses, and keeps the requests.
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
