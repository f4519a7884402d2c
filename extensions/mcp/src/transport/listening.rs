//! Accepts HTTP connections. `axum::serve` would wait for a request's headers for ever.

use std::net::SocketAddr;
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;

use axum::Router;
use axum::serve::Listener;
use hyper::server::conn::http1;
use hyper_util::rt::{TokioIo, TokioTimer};
use hyper_util::service::TowerToHyperService;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::watch;

use super::http::PATH;
use crate::error::Error;
use crate::in_flight::InFlight;

/// A server that has its port. Clients may connect now, and are answered once it is served.
///
/// [`Server::bind`](crate::Server::bind) gives one, and has an example.
#[derive(Debug)]
#[must_use = "nothing is answered until `serve` is awaited"]
pub struct Listening {
    listener: TcpListener,
    url: String,
    connections: Connections,
}

#[derive(Debug, Clone)]
pub(crate) struct Connections {
    pub(crate) router: Router,
    pub(crate) in_flight: Arc<InFlight>,
    pub(crate) read_timeout: Duration,
}

impl Listening {
    pub(crate) async fn bind(address: SocketAddr, connections: Connections) -> Result<Self, Error> {
        let failed = |source| Error::Bind { address, source };
        let listener = TcpListener::bind(address).await.map_err(failed)?;
        let url = format!("http://{}{PATH}", listener.local_addr().map_err(failed)?);
        Ok(Self {
            listener,
            url,
            connections,
        })
    }

    /// Where clients connect, such as `http://127.0.0.1:8000/mcp`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Accepts clients until the server is [shut down](crate::ServerHandle::shutdown), or the future
    /// is dropped.
    ///
    /// # Errors
    /// If the shutdown had to cancel a call.
    pub async fn serve(self) -> Result<(), Error> {
        let (mut listener, connections) = (self.listener, self.connections);
        let in_flight = &connections.in_flight;
        // Each connection holds a receiver, so the sender can both wait for them all and drop them.
        let hang_up = watch::Sender::new(());
        // axum's `accept` waits out errors, such as having no file descriptor left.
        while let Some((stream, _)) = (in_flight.draining)
            .run_until_cancelled(Listener::accept(&mut listener))
            .await
        {
            tokio::spawn(connections.clone().serve(stream, hang_up.subscribe()));
        }
        drop(listener);
        let drained = in_flight.drain_and_send(hang_up.closed()).await;
        hang_up.send_replace(());
        drained
    }
}

impl Connections {
    async fn serve(self, stream: TcpStream, mut hang_up: watch::Receiver<()>) {
        // An event stream is many small writes, each of which Nagle's algorithm would hold back.
        _ = stream.set_nodelay(true);
        let connection = http1::Builder::new()
            .timer(TokioTimer::new())
            .header_read_timeout(self.read_timeout)
            .serve_connection(TokioIo::new(stream), TowerToHyperService::new(self.router));
        let mut connection = pin!(connection);
        // A child token keeps the connections from contending for the shared one's lock.
        let draining = self.in_flight.draining.child_token();
        let ended = match draining.run_until_cancelled(connection.as_mut()).await {
            Some(ended) => ended,
            None => {
                connection.as_mut().graceful_shutdown();
                tokio::select! {
                    ended = connection => ended,
                    Ok(()) = hang_up.changed() => return,
                }
            }
        };
        if let Err(error) = ended {
            tracing::debug!(%error, "a connection broke off");
        }
    }
}
