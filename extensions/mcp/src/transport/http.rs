use std::net::{Ipv4Addr, SocketAddr};
use std::sync::Arc;

use axum::Router;
use axum::extract::Request;
use axum::http::{Method, StatusCode};
use axum::middleware::{self, Next};
use axum::response::Response;
use rmcp::transport::StreamableHttpService;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use tokio::net::TcpListener;

use super::allowlist::Allowlist;
use crate::error::Error;
use crate::protocol::handler::Handler;

const PATH: &str = "/mcp";

pub(crate) fn router<C: Send + Sync + 'static>(handler: Handler<C>, allowed: Allowlist) -> Router {
    let handler = Arc::new(handler);
    let service = StreamableHttpService::new(
        move || Ok(handler.clone()),
        Arc::new(LocalSessionManager::default()),
        allowed.into_config(),
    );
    Router::new()
        .route_service(PATH, service)
        .route_layer(middleware::from_fn(no_content_on_delete))
}

/// rmcp ends a session with 202, which the Python client logs as a failure.
async fn no_content_on_delete(request: Request, next: Next) -> Response {
    let deletes = request.method() == Method::DELETE;
    let mut response = next.run(request).await;
    if deletes && response.status() == StatusCode::ACCEPTED {
        *response.status_mut() = StatusCode::NO_CONTENT;
    }
    response
}

/// A server that has its port. Clients may connect now, and are answered once it is served.
#[derive(Debug)]
#[must_use = "nothing is answered until `serve` is awaited"]
pub struct Listening {
    listener: TcpListener,
    router: Router,
    url: String,
}

impl Listening {
    pub(crate) async fn bind(port: u16, router: Router) -> Result<Self, Error> {
        let address = SocketAddr::from((Ipv4Addr::LOCALHOST, port));
        let failed = |source| Error::Bind { address, source };
        let listener = TcpListener::bind(address).await.map_err(failed)?;
        let url = format!("http://{}{PATH}", listener.local_addr().map_err(failed)?);
        Ok(Self {
            listener,
            router,
            url,
        })
    }

    /// Where clients connect, such as `http://127.0.0.1:8000/mcp`.
    pub fn url(&self) -> &str {
        &self.url
    }

    /// Accepts clients until the future is dropped.
    ///
    /// # Errors
    /// If the listener fails.
    pub async fn serve(self) -> Result<(), Error> {
        axum::serve(self.listener, self.router)
            .await
            .map_err(|source| Error::Io { source })
    }
}
