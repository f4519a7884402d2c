//! Finds out which revision a server speaks.

use std::sync::Arc;
use std::time::Duration;

use serde_json::json;
use tokio::time::timeout;
use tool_schema::raw::strings;
use tool_schema::text::escape_truncated;

use super::connection::{Connection, Request, STATELESS};
use super::error::{ClientError, ClientErrorKind};
use super::settings::Settings;
use super::transport::failure::Failure;
use super::transport::target::Target;

const WITH_HANDSHAKE: &str = "2025-11-25";
/// A server may answer the handshake with any of these, whose tools read alike.
const ACCEPTED: [&str; 4] = [WITH_HANDSHAKE, "2025-06-18", "2025-03-26", "2024-11-05"];
/// The wait for discovery is short, since some older servers ignore a request that they do not know.
const PROBE_TIMEOUT: Duration = Duration::from_secs(5);

/// Opens the first connection. The text is a warning, if the revision was chosen for want of an answer.
pub(super) async fn first(
    target: &Target,
    settings: &Arc<Settings>,
) -> Result<(Connection, Option<String>), ClientError> {
    let mut connection = Connection::new(target.open(settings)?);
    let is_http = connection.transport.is_http();
    let wait = if is_http {
        settings.timeout
    } else {
        settings.timeout.min(PROBE_TIMEOUT)
    };
    let mut warning = None;
    match discover(&connection, wait).await {
        Ok(()) => return Ok((connection, None)),
        Err(error) => match error.kind() {
            ClientErrorKind::Unauthorized | ClientErrorKind::Timeout if is_http => {
                return Err(error);
            }
            ClientErrorKind::Timeout => {
                warning = Some(format!(
                    "the server did not answer for MCP {STATELESS} within {wait:?}, so {WITH_HANDSHAKE} is used"
                ));
            }
            // A server that could refuse is probably well, and need not be started twice.
            ClientErrorKind::Refused
                if !is_http && initialize(&mut connection, wait).await.is_ok() =>
            {
                return Ok((connection, None));
            }
            _ => {}
        },
    }
    // Some older servers do not survive a request before the handshake, so start afresh.
    connection.transport.close().await;
    let connection = open(target, settings, false).await?;
    let warning = warning.filter(|_| !connection.is_stateless());
    Ok((connection, warning))
}

/// Opens a connection in the revision that is expected, or else in the other.
pub(super) async fn open(
    target: &Target,
    settings: &Arc<Settings>,
    is_stateless: bool,
) -> Result<Connection, ClientError> {
    let mut connection = Connection::new(target.open(settings)?);
    let wait = settings.timeout;
    if is_stateless {
        match discover(&connection, wait).await {
            Err(error) if error.kind() == ClientErrorKind::Refused => {}
            found => return found.map(|()| connection),
        }
    }
    match initialize(&mut connection, wait).await {
        Err(error) if error.kind() == ClientErrorKind::Refused => {
            // The server may be stateless, and have started too slowly to answer the first probe.
            connection.version = STATELESS.to_owned();
            let found = discover(&connection, wait).await;
            found.map_err(|_| {
                error.refused(&format!("both MCP {STATELESS} and {WITH_HANDSHAKE}"))
            })?;
        }
        other => other?,
    }
    Ok(connection)
}

async fn discover(connection: &Connection, wait: Duration) -> Result<(), ClientError> {
    let request = Request::new("server/discover", wait);
    let found = connection.request(&request, json!({})).await;
    let found = found.map_err(Failure::into_error)?;
    if strings(found.get("supportedVersions")).any(|version| version == STATELESS) {
        return Ok(());
    }
    Err(ClientError::new(
        ClientErrorKind::Refused,
        format!("it does not speak {STATELESS}"),
    ))
}

async fn initialize(connection: &mut Connection, wait: Duration) -> Result<(), ClientError> {
    connection.version = WITH_HANDSHAKE.to_owned();
    let settings = &connection.router().settings;
    let params = json!({
        "protocolVersion": WITH_HANDSHAKE,
        "capabilities": settings.capabilities(),
        "clientInfo": settings.client_info(),
    });
    let request = Request::new("initialize", wait);
    let result = connection.request(&request, params).await;
    let result = result.map_err(Failure::into_error)?;
    let version = match result["protocolVersion"].as_str() {
        None => WITH_HANDSHAKE,
        Some(version) if ACCEPTED.contains(&version) => version,
        Some(version) => {
            let version = escape_truncated(&settings.secrets.redact(version), 40);
            return Err(ClientError::protocol(format!(
                "the server speaks neither MCP {STATELESS} nor {WITH_HANDSHAKE}, but `{version}`"
            )));
        }
    };
    connection.version = version.to_owned();
    let transport = &connection.transport;
    transport.agree_on(version);
    let ready = transport.send(
        json!({"method": "notifications/initialized"}),
        &serde_json::Value::Null,
    );
    // If this fails, so does the next request, which says why.
    let _ = timeout(wait, ready).await;
    transport.listen();
    Ok(())
}
