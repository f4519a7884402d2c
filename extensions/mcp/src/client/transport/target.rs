//! Where a server is, and one open transport to it.

use std::sync::{Arc, Mutex};

use futures_util::FutureExt;
use serde_json::Value;
use tokio::process::Command;
use tool_runtime::Cancel;

use super::endpoint::Endpoint;
use super::failure::Failure;
use super::http::Http;
use super::{process, stdio};
use crate::client::error::{ClientError, ClientErrorKind};
use crate::client::lock::lock;
use crate::client::router::Router;
use crate::client::settings::Settings;
use crate::client::tail::Tail;

pub(in crate::client) enum Target {
    Command(Box<Mutex<Command>>),
    Url(Box<Endpoint>),
}

impl Target {
    pub(in crate::client) fn command(mut command: Command, inherit_env: bool) -> Self {
        if !inherit_env {
            process::limit_environment(&mut command);
        }
        Self::Command(Box::new(Mutex::new(command)))
    }

    pub(in crate::client) fn open(
        &self,
        settings: &Arc<Settings>,
    ) -> Result<Transport, ClientError> {
        let (router, unsent) = Router::new(Arc::clone(settings));
        let (stop, stopped, tail) = (Cancel::new(), Cancel::new(), Arc::<Tail>::default());
        let (work, http) = match self {
            Self::Command(command) => {
                let (router, tail) = (Arc::clone(&router), Arc::clone(&tail));
                let work = stdio::start(&mut lock(command), router, unsent, tail, stop.clone())?;
                (work.boxed(), None)
            }
            Self::Url(endpoint) => {
                let http = Arc::new(Http::new(Endpoint::clone(endpoint), Arc::clone(&router)));
                let (running, stop) = (Arc::clone(&http), stop.clone());
                (
                    async move { running.run(unsent, stop).await }.boxed(),
                    Some(http),
                )
            }
        };
        let finished = Finished(Arc::clone(&router), stopped.clone());
        tokio::spawn(async move {
            let _finished = finished;
            work.await;
        });
        Ok(Transport {
            router,
            tail,
            http,
            stop,
            stopped,
        })
    }
}

/// Tells those who wait that the transport's task is over, even if its runtime dropped it.
struct Finished(Arc<Router>, Cancel);

impl Drop for Finished {
    fn drop(&mut self) {
        let message = "the connection was closed";
        self.0
            .end(ClientError::new(ClientErrorKind::Disconnected, message));
        self.1.cancel();
    }
}

/// Dropping it ends the child or the session.
pub(in crate::client) struct Transport {
    pub(in crate::client) router: Arc<Router>,
    pub(in crate::client) tail: Arc<Tail>,
    http: Option<Arc<Http>>,
    stop: Cancel,
    stopped: Cancel,
}

impl Transport {
    pub(in crate::client) fn is_http(&self) -> bool {
        self.http.is_some()
    }

    /// `schema` is the input schema of the tool that `message` calls, if it calls one.
    pub(in crate::client) async fn send(
        &self,
        mut message: Value,
        schema: &Value,
    ) -> Result<(), Failure> {
        message["jsonrpc"] = "2.0".into();
        match &self.http {
            Some(http) => Box::pin(http.post(&message, schema)).await,
            None => stdio::send(&self.router, message).await,
        }
    }

    pub(in crate::client) fn agree_on(&self, version: &str) {
        self.http.iter().for_each(|http| http.agree_on(version));
    }

    /// Over HTTP, a session's own messages come on a stream that the client must open.
    pub(in crate::client) fn listen(&self) {
        if let Some(http) = self.http.clone() {
            let stop = self.stop.clone();
            tokio::spawn(async move {
                tokio::select! {
                    () = http.listen() => {}
                    () = stop.cancelled() => {}
                }
            });
        }
    }

    /// Waits until a child that is going has gone, and all that it wrote is read.
    pub(in crate::client) async fn stopped(&self) {
        self.stopped.cancelled().await;
    }

    pub(in crate::client) async fn close(&self) {
        self.stop.cancel();
        self.stopped().await;
    }
}

impl Drop for Transport {
    fn drop(&mut self) {
        self.stop.cancel();
    }
}
