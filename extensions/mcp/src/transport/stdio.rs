//! Serves one client on the standard streams, with one message on each line.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use rmcp::RoleServer;
use rmcp::model::{
    ClientJsonRpcMessage, ClientNotification, ErrorData, GetExtensions, JsonRpcMessage, RequestId,
    ServerJsonRpcMessage,
};
use rmcp::service::{QuitReason, serve_server};
use rmcp::transport::Transport;
use tokio::sync::mpsc;

use super::limits::Limits;
use super::lines::{self, Line, Writer};
use super::message::{Message, Unreadable};
use crate::error::Error;
use crate::in_flight::{InFlight, Permit};
use crate::protocol::connection::Connection;
use crate::protocol::handler::Handler;
use crate::protocol::received::Received;

pub(crate) async fn serve_stdio<C: Send + Sync + 'static>(
    handler: Handler<C>,
    limits: Limits,
) -> Result<(), Error> {
    let failed = |source| Error::Io { source };
    #[cfg(unix)]
    let (_redirect, output) = super::redirect::StdoutRedirect::start().map_err(failed)?;
    #[cfg(not(unix))]
    let output = io::stdout();

    let in_flight = Arc::clone(&handler.in_flight);
    // Nothing more may start once its answer could not be sent.
    let draining = in_flight.draining.clone();
    let writer = Writer::start(output, move || draining.cancel()).map_err(failed)?;
    let transport = Stdio {
        lines: lines::read(io::stdin(), limits.max_line_bytes).map_err(failed)?,
        writer: writer.clone(),
        in_flight: Arc::clone(&in_flight),
        unanswered: HashMap::new(),
        limits,
    };
    let session = async {
        let connection = Connection::new(Arc::new(handler), true);
        let session = serve_server(connection, transport).await;
        match session.map_err(session_error)?.waiting().await {
            Err(error) | Ok(QuitReason::JoinError(error)) => Err(session_error(error)),
            Ok(_) => Ok(()),
        }
    };
    let shutdown = async {
        in_flight.draining.cancelled().await;
        in_flight.drain_and_send(writer.down_to(0)).await
    };
    tokio::select! {
        biased;
        ended = session => ended,
        drained = shutdown => drained,
    }
}

fn session_error(error: impl std::error::Error + Send + Sync + 'static) -> Error {
    let source = error.into();
    Error::Session { source }
}

struct Stdio {
    lines: mpsc::Receiver<Line>,
    writer: Writer,
    in_flight: Arc<InFlight>,
    unanswered: HashMap<RequestId, Arc<Permit>>,
    limits: Limits,
}

impl Stdio {
    /// The line's message for rmcp, unless it has been answered here or needs no answer.
    fn read(&mut self, line: Line) -> Option<ClientJsonRpcMessage> {
        let unreadable = match line {
            Line::Whole(text) if text.trim_ascii().is_empty() => return None,
            Line::Whole(text) => {
                let message = Message::new(&text);
                match serde_json::from_slice(&message.text) {
                    Ok(parsed) => return self.accept(parsed, message.arguments),
                    Err(cause) => Unreadable::malformed(&message.text, &cause),
                }
            }
            Line::TooLong { start, end } => {
                Unreadable::too_large(&start, &end, self.limits.max_line_bytes)
            }
        };
        match unreadable {
            Unreadable::Request(error) => self.refuse(error.id, error.error),
            // The call that asked learns that no answer will come.
            Unreadable::Response(error) if !self.unanswered.is_empty() => {
                return Some(JsonRpcMessage::Error(error));
            }
            _ => tracing::debug!("an unreadable message needs no answer"),
        }
        None
    }

    fn accept(
        &mut self,
        mut message: ClientJsonRpcMessage,
        arguments: Option<String>,
    ) -> Option<ClientJsonRpcMessage> {
        match &mut message {
            JsonRpcMessage::Request(request) => match self.permit(&request.id) {
                Ok(permit) => {
                    self.unanswered.insert(request.id.clone(), permit.clone());
                    let extensions = request.request.extensions_mut();
                    extensions.insert(Received { arguments, permit });
                }
                Err(error) => {
                    self.refuse(Some(request.id.clone()), error);
                    return None;
                }
            },
            JsonRpcMessage::Notification(notice) => {
                // rmcp sends no answer to a cancelled request.
                if let ClientNotification::CancelledNotification(cancelled) = &notice.notification
                    && let Some(id) = &cancelled.params.request_id
                {
                    self.unanswered.remove(id);
                }
            }
            _ => {}
        }
        Some(message)
    }

    fn permit(&self, id: &RequestId) -> Result<Arc<Permit>, ErrorData> {
        if self.unanswered.contains_key(id) {
            // rmcp would run both requests, and answer only one.
            let message =
                "A request with this id is still open, so this one was not run. Give it a new id.";
            return Err(ErrorData::invalid_request(message, None));
        }
        let permit = self.in_flight.accept();
        permit.map_err(|refusal| ErrorData::internal_error(refusal.to_string(), None))
    }

    fn refuse(&self, id: Option<RequestId>, error: ErrorData) {
        if let Ok(line) = serde_json::to_vec(&ServerJsonRpcMessage::error(error, id)) {
            drop(self.writer.write(line));
        }
    }
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let written = serde_json::to_vec(&message).map(|line| self.writer.write(line));
        let answered = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        if let Some(id) = answered {
            self.unanswered.remove(id);
        }
        async { written?.await.map_err(io::Error::other)? }
    }

    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        loop {
            self.writer.down_to(self.limits.max_unread_bytes).await;
            let Some(line) = self.lines.recv().await else {
                // If rmcp saw the end of the input, it would drop the calls in flight after 5 seconds.
                self.in_flight.draining.cancel();
                return std::future::pending().await;
            };
            if let Some(message) = self.read(line) {
                return Some(message);
            }
        }
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
