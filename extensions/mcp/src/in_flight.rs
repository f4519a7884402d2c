//! The requests that are not yet answered. Their number is limited, and a shutdown waits for them.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{Notify, OnceCell};
use tokio::time::{sleep, timeout};
use tokio_util::sync::CancellationToken;

use crate::error::Error;

/// The time that cancelled calls get to answer, and the least that the last replies get to be sent.
const LAST_REPLIES: Duration = Duration::from_secs(1);

#[derive(Debug)]
pub(crate) struct InFlight {
    state: Mutex<State>,
    emptied: Notify,
    /// Cancelled when a shutdown begins.
    pub(crate) draining: CancellationToken,
    /// Cancelled when a shutdown has stopped waiting for requests.
    pub(crate) drained: CancellationToken,
    /// The tools whose calls the shutdown cancelled.
    unfinished: OnceCell<Vec<String>>,
}

#[derive(Debug)]
struct State {
    max_requests: usize,
    shutdown_timeout: Duration,
    last_key: u64,
    /// Each request, with its tool's name and its cancellation while that tool runs.
    requests: HashMap<u64, Option<(String, CancellationToken)>>,
}

/// Why a request is not taken on.
#[derive(Debug, Clone, Copy, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("The server has too many requests open, so this one was not run. Send it again later.")]
    Busy,
    #[error("The server is shutting down, so this request was not run. Connect and send it again.")]
    ShuttingDown,
}

impl InFlight {
    pub(crate) fn new() -> Self {
        Self {
            state: Mutex::new(State {
                max_requests: 10_000,
                // Kubernetes and ECS kill a process 30 seconds after they ask it to stop.
                shutdown_timeout: Duration::from_secs(25),
                last_key: 0,
                requests: HashMap::new(),
            }),
            emptied: Notify::new(),
            draining: CancellationToken::new(),
            drained: CancellationToken::new(),
            unfinished: OnceCell::new(),
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn set_max_requests(&self, requests: usize) {
        self.state().max_requests = requests;
    }

    pub(crate) fn set_shutdown_timeout(&self, timeout: Duration) {
        self.state().shutdown_timeout = timeout;
    }

    pub(crate) fn shutdown_timeout(&self) -> Duration {
        self.state().shutdown_timeout
    }

    /// Takes on a request, which counts until the last clone of its permit is dropped.
    pub(crate) fn accept(self: &Arc<Self>) -> Result<Arc<Permit>, Refusal> {
        // The check is under the lock, so a shutdown either refuses this request or waits for it.
        let mut state = self.state();
        if self.draining.is_cancelled() {
            return Err(Refusal::ShuttingDown);
        }
        if state.requests.len() >= state.max_requests {
            return Err(Refusal::Busy);
        }
        state.last_key += 1;
        let key = state.last_key;
        state.requests.insert(key, None);
        let in_flight = Arc::clone(self);
        Ok(Arc::new(Permit { in_flight, key }))
    }

    /// Refuses new requests, waits for the others, and cancels the calls that outlast the timeout.
    pub(crate) async fn drain(&self) -> Result<(), Error> {
        self.draining.cancel();
        let drain = || async {
            _ = timeout(self.shutdown_timeout(), self.empty()).await;
            let unfinished = self.cancel_calls();
            _ = timeout(LAST_REPLIES, self.empty()).await;
            self.drained.cancel();
            unfinished
        };
        match self.unfinished.get_or_init(drain).await.clone() {
            tools if tools.is_empty() => Ok(()),
            tools => Err(Error::Unfinished { tools }),
        }
    }

    /// Drains, and then waits for a transport to have `sent` its last replies.
    pub(crate) async fn drain_and_send(&self, sent: impl Future<Output = ()>) -> Result<(), Error> {
        let time_is_up = sleep(self.shutdown_timeout());
        let drained = self.drain().await;
        tokio::select! {
            () = sent => {}
            _ = async { tokio::join!(time_is_up, sleep(LAST_REPLIES)) } => {
                tracing::warn!("a client did not read its last replies before the shutdown");
            }
        }
        drained
    }

    async fn empty(&self) {
        loop {
            let emptied = self.emptied.notified();
            if self.state().requests.is_empty() {
                return;
            }
            emptied.await;
        }
    }

    fn cancel_calls(&self) -> Vec<String> {
        let mut calls: Vec<_> = self.state().requests.values().flatten().cloned().collect();
        calls.sort_by(|(left, _), (right, _)| left.cmp(right));
        for (tool, cancellation) in &calls {
            tracing::error!(tool, "a call did not finish before the shutdown");
            cancellation.cancel();
        }
        calls.into_iter().map(|(tool, _)| tool).collect()
    }
}

/// One request's place among those in flight.
#[derive(Debug)]
pub(crate) struct Permit {
    in_flight: Arc<InFlight>,
    key: u64,
}

impl Permit {
    /// Awaits a call of `tool`, which a shutdown that runs out of time stops through `cancellation`.
    pub(crate) async fn run<T>(
        &self,
        tool: String,
        cancellation: CancellationToken,
        call: impl Future<Output = T>,
    ) -> T {
        let set = |call| self.in_flight.state().requests.insert(self.key, call);
        set(Some((tool, cancellation)));
        let output = call.await;
        set(None);
        output
    }

    /// Ends when a shutdown begins.
    pub(crate) async fn draining(&self) {
        self.in_flight.draining.cancelled().await;
    }
}

impl Drop for Permit {
    fn drop(&mut self) {
        let mut state = self.in_flight.state();
        state.requests.remove(&self.key);
        if state.requests.is_empty() {
            self.in_flight.emptied.notify_waiters();
        }
    }
}
