//! A page whose tools a browser's agent can call, through WebMCP.

use std::net::Ipv4Addr;

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::Value;
use shop::Session;
use tokio::net::TcpListener;
use tool_providers::webmcp;
use tool_runtime::Registry;

const JAVASCRIPT: [(header::HeaderName, &str); 1] =
    [(header::CONTENT_TYPE, "text/javascript; charset=utf-8")];

pub(crate) async fn serve(
    registry: Registry<Session>,
    session: Session,
    port: u16,
) -> anyhow::Result<()> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    let host = listener.local_addr()?.to_string();
    let tools = webmcp::script(registry.declarations(), &host, "/tools");
    let app = Router::new()
        .route("/", get(Html(include_str!("page.html"))))
        .route("/page.js", get((JAVASCRIPT, include_str!("page.js"))))
        .route("/tools.js", get((JAVASCRIPT, tools)))
        .route("/tools", post(call))
        .with_state((registry, session))
        .layer(middleware::from_fn_with_state(host.clone(), own_host_only));
    eprintln!("listening on http://{host}/");
    Ok(axum::serve(listener, app).await?)
}

/// A real shop would make the session from the request's cookie. `Json` insists on its content
/// type, which a form on another site cannot send.
async fn call(
    State((registry, session)): State<(Registry<Session>, Session)>,
    Json(request): Json<webmcp::Request>,
) -> Json<Value> {
    Json(webmcp::reply(
        &registry.call_one(&session, request.into_call()).await,
    ))
}

/// Keeps out a site that points its own name at this address, and one that frames the approval prompt.
async fn own_host_only(State(host): State<String>, request: Request, next: Next) -> Response {
    if request
        .headers()
        .get(header::HOST)
        .is_none_or(|sent| *sent != host)
    {
        return (StatusCode::FORBIDDEN, format!("Open http://{host}/")).into_response();
    }
    (
        [(header::CONTENT_SECURITY_POLICY, "frame-ancestors 'none'")],
        next.run(request).await,
    )
        .into_response()
}
