use rmcp::service::{QuitReason, ServerInitializeError, serve_server};

use crate::error::Error;
use crate::protocol::handler::Handler;

pub(crate) async fn serve_stdio<C: Send + Sync + 'static>(
    handler: Handler<C>,
) -> Result<(), Error> {
    #[cfg(unix)]
    let (_redirect, output) =
        super::redirect::StdoutRedirect::start().map_err(|source| Error::Io { source })?;
    #[cfg(not(unix))]
    let output = tokio::io::stdout();

    let session = match serve_server(handler, (tokio::io::stdin(), output)).await {
        Ok(session) => session,
        // A client may disconnect before it initializes.
        Err(ServerInitializeError::ConnectionClosed(_)) => return Ok(()),
        Err(error) => return Err(session_error(error)),
    };
    match session.waiting().await {
        Err(error) | Ok(QuitReason::JoinError(error)) => Err(session_error(error)),
        Ok(_) => Ok(()),
    }
}

fn session_error(error: impl std::error::Error + Send + Sync + 'static) -> Error {
    let source = error.into();
    Error::Session { source }
}
