use rmcp::service::{QuitReason, ServerInitializeError, serve_server};

use crate::Error;
use crate::protocol::Handler;

pub(crate) async fn serve_stdio<C: Send + Sync + 'static>(
    handler: Handler<C>,
) -> Result<(), Error> {
    #[cfg(unix)]
    let (_diversion, output) =
        super::divert::Diversion::start().map_err(|source| Error::Io { source })?;
    #[cfg(not(unix))]
    let output = tokio::io::stdout();

    let session = match serve_server(handler, (tokio::io::stdin(), output)).await {
        Ok(session) => session,
        // A client may look and leave.
        Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
        Err(error) => {
            return Err(Error::Session {
                source: error.into(),
            });
        }
    };
    match session.waiting().await {
        Err(error) | Ok(QuitReason::JoinError(error)) => Err(Error::Session {
            source: error.into(),
        }),
        Ok(_) => Ok(()),
    }
}
