//! A page with a chat, whose tools a browser's own agent can also call, through WebMCP.

mod chat;
mod saved;
mod script;

use std::net::Ipv4Addr;

use axum::extract::{Request, State};
use axum::http::{StatusCode, header};
use axum::middleware::{self, Next};
use axum::response::{Html, IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde_json::Value;
use shop::{Db, Session};
use tokio::net::TcpListener;
use tool_providers::webmcp;
use tool_runtime::Registry;

use crate::endpoint;

const JAVASCRIPT: [(header::HeaderName, &str); 1] =
    [(header::CONTENT_TYPE, "text/javascript; charset=utf-8")];
const CSS: [(header::HeaderName, &str); 1] = [(header::CONTENT_TYPE, "text/css; charset=utf-8")];

#[derive(clap::Args)]
#[command(after_help = "The key, if the endpoint needs one, is read from OPENAI_API_KEY.")]
pub(crate) struct Options {
    /// The loopback port; 0 picks one
    #[arg(long, default_value_t = 8080)]
    port: u16,
    /// The base URL of a Chat Completions endpoint. Without it, the chat's model is scripted
    #[arg(long, requires = "model")]
    url: Option<String>,
    /// The model's name at that endpoint
    #[arg(long, requires = "url")]
    model: Option<String>,
}

pub(crate) async fn serve(
    registry: Registry<Session>,
    session: Session,
    db: Db,
    Options { port, url, model }: Options,
) -> anyhow::Result<()> {
    let chat = match url.zip(model) {
        Some((url, name)) => {
            let (model, about) = (
                endpoint::model(&url, &name),
                format!("The model is {name}."),
            );
            chat::routes(&registry, &session, db, model, about)?
        }
        None => chat::routes(
            &registry,
            &session,
            db,
            script::Script,
            script::ABOUT.into(),
        )?,
    };
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).await?;
    let host = listener.local_addr()?.to_string();
    let tools = webmcp::script(registry.declarations(), &host, "/tools");
    let app = Router::new()
        .route("/", get(Html(include_str!("page.html"))))
        .route("/page.css", get((CSS, include_str!("page.css"))))
        .route("/dom.js", get((JAVASCRIPT, include_str!("dom.js"))))
        .route("/chat.js", get((JAVASCRIPT, include_str!("chat.js"))))
        .route("/page.js", get((JAVASCRIPT, include_str!("page.js"))))
        .route("/tools.js", get((JAVASCRIPT, tools)))
        .route("/tools", post(call))
        .with_state((registry, session))
        .merge(chat)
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
