//! Takes each message from a server to the request that it belongs to, whatever the transport.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};
use tokio::sync::{Semaphore, mpsc, oneshot};
use tool_runtime::Cancel;

use super::error::ClientError;
use super::lock::lock;
use super::question::{self, Answer, Asker};
use super::settings::Settings;

/// How many messages may wait, for one request or for the server.
const QUEUE: usize = 256;
/// Progress is dropped before it takes these last places, so that it cannot crowd out an answer.
const RESERVED: usize = 32;
const MAX_OPEN_QUESTIONS: usize = 64;
/// For this long after a request is given up, a question may still be on its way for it.
const CROSSING: Duration = Duration::from_secs(1);

/// No two connections share a version of their list.
static LIST_VERSIONS: AtomicU64 = AtomicU64::new(1);

pub(super) enum Event {
    Response(Value),
    /// The `params` of a progress notification.
    Progress(Value),
    /// A question for this request's caller.
    Question(OpenQuestion),
    /// The person has a question that may be this request's. The token is cancelled when it is over.
    Waiting(Cancel),
}

pub(super) struct Outgoing {
    pub(super) message: Value,
    /// Is told once the message is written. If its receiver has gone by then, nothing is written.
    pub(super) written: Option<oneshot::Sender<()>>,
}

#[derive(Default)]
struct State {
    last_id: u64,
    requests: HashMap<u64, mpsc::Sender<Event>>,
    /// The server's open questions, by the JSON of their ids.
    questions: HashMap<String, Cancel>,
    last_abandoned: Option<Instant>,
    /// Why the connection is over.
    end: Option<ClientError>,
}

pub(super) struct Router {
    pub(super) settings: Arc<Settings>,
    pub(super) outgoing: mpsc::Sender<Outgoing>,
    state: Mutex<State>,
    question_slots: Arc<Semaphore>,
    list_version: AtomicU64,
}

impl Router {
    pub(super) fn new(settings: Arc<Settings>) -> (Arc<Self>, mpsc::Receiver<Outgoing>) {
        let (outgoing, unsent) = mpsc::channel(QUEUE);
        let router = Self {
            settings,
            outgoing,
            state: Mutex::default(),
            question_slots: Arc::new(Semaphore::new(MAX_OPEN_QUESTIONS)),
            list_version: LIST_VERSIONS.fetch_add(1, Ordering::Relaxed).into(),
        };
        (Arc::new(router), unsent)
    }

    /// A new request's id and events, or `None` if the connection is over.
    pub(super) fn open(&self) -> Option<(u64, mpsc::Receiver<Event>)> {
        let mut state = lock(&self.state);
        if state.end.is_some() {
            return None;
        }
        let (sender, events) = mpsc::channel(QUEUE);
        state.last_id += 1;
        let id = state.last_id;
        state.requests.insert(id, sender);
        Some((id, events))
    }

    /// Stops waiting for a request, and says whether it was still unanswered.
    pub(super) fn abandon(&self, id: u64) -> bool {
        let mut state = lock(&self.state);
        let was_open = state.requests.remove(&id).is_some();
        if was_open {
            state.last_abandoned = Some(Instant::now());
        }
        was_open
    }

    pub(super) fn is_awaited(&self, id: u64) -> bool {
        lock(&self.state).requests.contains_key(&id)
    }

    /// Ends every request and question. The first reason given is kept.
    pub(super) fn end(&self, why: ClientError) {
        let mut state = lock(&self.state);
        state.end.get_or_insert(why);
        state.requests.clear();
        state.questions.values().for_each(Cancel::cancel);
    }

    pub(super) fn ended(&self) -> Option<ClientError> {
        lock(&self.state).end.clone()
    }

    /// Changes whenever the server says that its tools have.
    pub(super) fn list_version(&self) -> u64 {
        self.list_version.load(Ordering::Relaxed)
    }

    /// Sends a message that nobody waits for. It is dropped if the server has stopped reading.
    pub(super) fn notify(&self, mut message: Value) {
        message["jsonrpc"] = "2.0".into();
        let written = None;
        let _ = self.outgoing.try_send(Outgoing { message, written });
    }

    /// Routes `text`, and says whether it was JSON-RPC. `origin` is the request whose stream it came on.
    pub(super) fn receive(self: &Arc<Self>, text: &str, origin: Option<u64>) -> bool {
        let read = serde_json::from_str(text.trim_start_matches('\u{feff}'));
        let Ok(mut message @ Value::Object(_)) = read else {
            return false;
        };
        let params = message["params"].take();
        match (message["method"].as_str(), &message["id"]) {
            (None, _) => return self.respond(message, origin),
            (Some(method), Value::Null) => self.notified(method, params),
            (Some("ping"), id) => self.notify(json!({"id": id, "result": {}})),
            (Some(question::METHOD), id) => self.asked(id.clone(), params, origin),
            (Some(_), id) => self.notify(
                json!({"id": id, "error": {"code": -32601, "message": "Method not found"}}),
            ),
        }
        true
    }

    fn respond(&self, message: Value, origin: Option<u64>) -> bool {
        let is_error = message["error"]["code"].is_number();
        let mut state = lock(&self.state);
        let id = match &message["id"] {
            // A server that cannot read a request does not know its id.
            Value::Null if is_error => origin.or(state.only_request()),
            id if message.get("result").is_some() || !message["error"].is_null() => id.as_u64(),
            _ => None,
        };
        if let Some(request) = id.and_then(|id| state.requests.remove(&id)) {
            let _ = request.try_send(Event::Response(message));
        }
        id.is_some()
    }

    fn notified(&self, method: &str, params: Value) {
        let state = lock(&self.state);
        match method {
            "notifications/progress" => {
                let token = params["progressToken"].as_u64();
                let request = token.and_then(|id| state.requests.get(&id));
                if let Some(request) = request.filter(|request| request.capacity() > RESERVED) {
                    let _ = request.try_send(Event::Progress(params));
                }
            }
            "notifications/cancelled" => {
                if let Some(question) = state.questions.get(&params["requestId"].to_string()) {
                    question.cancel();
                }
            }
            "notifications/tools/list_changed" => {
                let version = LIST_VERSIONS.fetch_add(1, Ordering::Relaxed);
                self.list_version.store(version, Ordering::Relaxed);
            }
            _ => {}
        }
    }

    fn asked(self: &Arc<Self>, id: Value, params: Value, origin: Option<u64>) {
        let Ok(slot) = Arc::clone(&self.question_slots).try_acquire_owned() else {
            return self.notify(json!({"id": id, "result": Answer::Decline.into_result()}));
        };
        let over = Cancel::new();
        let (owner, waiting) = {
            let mut state = lock(&self.state);
            state.questions.insert(id.to_string(), over.clone());
            let owner = origin.or(state.only_request());
            let requests = state.requests.iter();
            let waiting = requests.filter(|(id, _)| owner.is_none_or(|owner| owner == **id));
            let waiting: Vec<_> = waiting.map(|(_, request)| request.clone()).collect();
            (owner, waiting)
        };
        let question = OpenQuestion {
            router: Arc::clone(self),
            id,
            params,
            result: Answer::Decline.into_result(),
            over: over.clone(),
            _slot: slot,
        };
        // A question that is dropped is declined, as it is when no request is open.
        let mut with_room = waiting.iter().filter(|request| request.capacity() > 1);
        if owner.is_some() {
            if let Some(request) = with_room.next() {
                let _ = request.try_send(Event::Question(question));
            }
        } else if !waiting.is_empty() {
            for request in with_room {
                let _ = request.try_send(Event::Waiting(over.clone()));
            }
            // It runs apart from every call, so that it cannot reach the wrong caller.
            tokio::spawn(question.ask(Asker::default()));
        }
    }
}

impl State {
    /// The one request that a message with no address can be for.
    fn only_request(&self) -> Option<u64> {
        let may_cross = self
            .last_abandoned
            .is_some_and(|at| at.elapsed() < CROSSING);
        let only = self.requests.len() == 1 && !may_cross;
        self.requests.keys().next().copied().filter(|_| only)
    }
}

/// A request of the server's. It is answered when this is dropped, so the server never waits in vain.
pub(super) struct OpenQuestion {
    router: Arc<Router>,
    id: Value,
    params: Value,
    result: Value,
    over: Cancel,
    _slot: tokio::sync::OwnedSemaphorePermit,
}

impl OpenQuestion {
    pub(super) async fn ask(mut self, asker: Asker) {
        let handler = self.router.settings.on_question.as_ref();
        let asking = question::ask(handler, &self.params, &asker);
        self.result = Answer::Cancel.into_result();
        tokio::select! {
            result = asking => self.result = result,
            () = self.over.cancelled() => {}
        }
    }
}

impl Drop for OpenQuestion {
    fn drop(&mut self) {
        lock(&self.router.state)
            .questions
            .remove(&self.id.to_string());
        if !self.over.is_cancelled() {
            let response = json!({"id": self.id, "result": self.result});
            self.router.notify(response);
        }
        self.over.cancel();
    }
}
