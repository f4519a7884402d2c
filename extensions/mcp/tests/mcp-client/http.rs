//! A scripted server on HTTP, with sessions.

use std::convert::Infallible;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use axum::body::Body;
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use serde_json::{Value, json};
use tool_mcp::{Client, ClientBuilder, ClientErrorKind};

use crate::support::{call, declared, ending, eventually, registry, watch};

const TOKEN: &str = "Bearer sk-123456789";
const TOOLS: [&str; 9] = [
    "echo", "forget", "break", "gateway", "pause", "hang", "endless", "huge", "html",
];

#[derive(Default)]
struct State {
    session: u32,
    log: Vec<String>,
    paused: Value,
}

#[derive(Clone, Default)]
struct Mock(Arc<Mutex<State>>);

fn events(body: impl Into<Body>) -> Response {
    ([("content-type", "text/event-stream")], body.into()).into_response()
}

fn result(id: &Value, result: Value) -> String {
    json!({"jsonrpc": "2.0", "id": id, "result": result}).to_string()
}

impl Mock {
    async fn start() -> (Self, String) {
        let (mock, listener) = (
            Self::default(),
            tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap(),
        );
        let (url, served) = (
            format!("http://{}/mcp", listener.local_addr().unwrap()),
            mock.clone(),
        );
        let answer = move |method: Method, headers: HeaderMap, body: String| {
            std::future::ready(served.answer(
                &method,
                &headers,
                &serde_json::from_str(&body).unwrap_or_default(),
            ))
        };
        tokio::spawn(axum::serve(listener, axum::Router::new().fallback(answer)).into_future());
        (mock, url)
    }

    fn count(&self, entry: &str) -> usize {
        self.0
            .lock()
            .unwrap()
            .log
            .iter()
            .filter(|logged| *logged == entry)
            .count()
    }

    fn answer(&self, verb: &Method, headers: &HeaderMap, message: &Value) -> Response {
        let header = |name: &str| {
            headers
                .get(name)
                .map_or("", |value| value.to_str().unwrap())
        };
        if header("authorization") != TOKEN {
            return (
                StatusCode::UNAUTHORIZED,
                format!("Bad token {}", header("authorization")),
            )
                .into_response();
        }
        let (mut state, id) = (self.0.lock().unwrap(), &message["id"]);
        let what = message["params"]["name"]
            .as_str()
            .or(message["method"].as_str())
            .unwrap_or(verb.as_str());
        let done = json!({"content": [{"type": "text", "text": "Done."}]});
        if what == "initialize" {
            state.session += 1;
            let session = [("mcp-session-id", state.session.to_string())];
            return (
                session,
                result(id, json!({"protocolVersion": "2025-06-18"})),
            )
                .into_response();
        }
        if header("mcp-protocol-version") != "2025-06-18" {
            return StatusCode::BAD_REQUEST.into_response();
        }
        if header("mcp-session-id") != state.session.to_string() {
            return StatusCode::NOT_FOUND.into_response();
        }
        state.log.push(what.to_owned());
        state.session += u32::from(what == "forget");
        match what {
            "tools/list" => result(id, json!({"tools": TOOLS.map(declared)})).into_response(),
            "echo" | "forget" => {
                events(format!(": hello\r\n\r\ndata: {}\r\n\r\n", result(id, done)))
            }
            "break" => events(""),
            "gateway" => StatusCode::BAD_GATEWAY.into_response(),
            "pause" => {
                state.paused = id.clone();
                events("id: 7\nretry: 10\ndata:\n\n")
            }
            "GET" if header("last-event-id") == "7" => {
                events(format!("data: {}\n\n", result(&state.paused, done)))
            }
            "GET" => StatusCode::METHOD_NOT_ALLOWED.into_response(),
            "hang" => {
                let report = json!({"method": "notifications/progress", "params": {"progressToken": id, "progress": 1}});
                let first = stream::iter([Ok::<_, Infallible>(format!("data: {report}\n\n"))]);
                events(Body::from_stream(stream::StreamExt::chain(
                    first,
                    stream::pending(),
                )))
            }
            "endless" => events(Body::from_stream(stream::repeat(Ok::<_, Infallible>(
                "data: x".repeat(100),
            )))),
            "huge" => result(id, json!("x".repeat(100_000))).into_response(),
            "html" => "<html>".into_response(),
            _ => StatusCode::ACCEPTED.into_response(),
        }
    }
}

fn client() -> ClientBuilder {
    Client::builder()
        .header("Authorization", TOKEN)
        .max_bytes(10_000)
}

#[tokio::test]
async fn a_session_is_opened_renewed_and_ended() {
    let (mock, url) = Mock::start().await;
    let client = client().connect(url).await.unwrap();
    let tools = registry(&client).await;
    for tool in ["forget", "echo"] {
        assert_eq!(call(&tools, tool, json!({})).await.text(), "Done.");
    }
    client.close().await;
    assert_eq!(
        ["notifications/initialized", "echo", "DELETE"].map(|entry| mock.count(entry)),
        [2, 1, 1]
    );
}

#[tokio::test]
async fn a_broken_reply_is_resumed_or_in_doubt_but_never_asked_for_twice() {
    let (mock, url) = Mock::start().await;
    let tools = registry(&client().connect(url).await.unwrap()).await;
    for (tool, code) in [
        ("pause", "ok"),
        ("break", "outcome_unknown"),
        ("gateway", "outcome_unknown"),
    ] {
        assert_eq!(
            (
                ending(&call(&tools, tool, json!({})).await),
                mock.count(tool)
            ),
            (code, 1)
        );
    }
}

#[tokio::test]
async fn a_cancellation_is_posted() {
    let (mock, url) = Mock::start().await;
    let tools = registry(&client().connect(url).await.unwrap()).await;
    assert_eq!(
        ending(&watch(&tools, "hang", json!({}), true).await.0),
        "cancelled"
    );
    eventually(|| mock.count("notifications/cancelled") == 1).await;
}

#[tokio::test]
async fn a_bad_reply_gets_a_limit_and_a_clear_error() {
    let client = client()
        .timeout(Duration::from_secs(4))
        .connect(Mock::start().await.1)
        .await
        .unwrap();
    for (tool, cause) in [
        ("endless", "limit of 10000"),
        ("huge", "limit of 10000"),
        ("html", "no JSON-RPC"),
        ("hang", "within 4s"),
    ] {
        let error = client.call(tool, &json!({})).await.unwrap_err();
        assert!(error.message().contains(cause), "{tool}: {error}");
    }
}

#[tokio::test]
async fn no_error_holds_a_header_or_a_key_from_the_url() {
    let url = Mock::start().await.1;
    let with = |name: &str, value: &str| Client::builder().header(name, value);
    for (client, url, kind) in [
        (
            with("Authorization", "Bearer hunter2"),
            format!("{url}?key=hunter2"),
            ClientErrorKind::Unauthorized,
        ),
        (
            with("Authorization", "hunter2\r\nX: 1"),
            url.clone(),
            ClientErrorKind::InvalidSetting,
        ),
        (
            with("Bearer hunter2", "x"),
            url,
            ClientErrorKind::InvalidSetting,
        ),
        (
            Client::builder(),
            "hunter2".to_owned(),
            ClientErrorKind::InvalidSetting,
        ),
    ] {
        assert!(!format!("{client:?}").contains("hunter2"));
        let error = client.connect(url).await.unwrap_err();
        assert!(
            error.kind() == kind && !format!("{error:?}").contains("hunter2"),
            "{error:?}"
        );
    }
}

#[tokio::test]
async fn a_redirect_is_followed_only_within_the_origin() {
    let (mock, elsewhere) = Mock::start().await;
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}", listener.local_addr().unwrap());
    let to = |place: String| {
        axum::routing::any(async move || axum::response::Redirect::temporary(&place))
    };
    let served = mock.clone();
    let routes = axum::Router::new()
        .route("/far", to(elsewhere))
        .route("/near", to("/mcp".into()))
        .fallback(
            async move |method: Method, headers: HeaderMap, body: String| {
                served.answer(
                    &method,
                    &headers,
                    &serde_json::from_str(&body).unwrap_or_default(),
                )
            },
        );
    tokio::spawn(axum::serve(listener, routes).into_future());
    let error = client().connect(format!("{url}/far")).await.unwrap_err();
    assert!(
        error.message().contains("307") && mock.0.lock().unwrap().session == 0,
        "{error}"
    );
    client().connect(format!("{url}/near")).await.unwrap();
}
