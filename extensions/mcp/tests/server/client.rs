//! A client of streamable HTTP that hides nothing.

use std::sync::Mutex;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use axum::http::Uri;
use http_body_util::BodyExt;
use hyper::body::Incoming;
use hyper_util::rt::TokioIo;
use serde_json::{Value, json};
use tokio::net::TcpStream;
use tool_mcp::Server;

pub(crate) const OLD: &str = "2025-11-25";
pub(crate) const NEW: &str = "2026-07-28";
pub(crate) const BOTH: [&str; 2] = [OLD, NEW];

/// Turns a hang into a failure.
pub(crate) async fn soon<T>(future: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(60), future)
        .await
        .expect("it never came")
}

pub(crate) async fn start<C: Send + Sync + 'static>(server: Server<C>) -> String {
    let listening = server.bind(0).await.unwrap();
    let url = listening.url().to_owned();
    tokio::spawn(listening.serve());
    url
}

pub(crate) fn text(response: &Value) -> &str {
    response["result"]["content"][0]["text"]
        .as_str()
        .unwrap_or_else(|| panic!("no text in {response}"))
}

pub(crate) fn accept() -> Value {
    json!({"action": "accept", "content": {"approve": true}})
}

pub(crate) struct Client {
    url: Uri,
    revision: &'static str,
    capabilities: Value,
    next_id: AtomicU32,
    pub(crate) headers: Vec<(&'static str, String)>,
    /// Each message from the server, with the method of the request that led to it.
    pub(crate) received: Mutex<Vec<(String, Value)>>,
}

impl Client {
    /// Starts `server`, and connects as a client that can ask its user.
    pub(crate) async fn of<C: Send + Sync + 'static>(
        server: Server<C>,
        revision: &'static str,
    ) -> Self {
        Self::connect(&start(server).await, revision, json!({"elicitation": {}})).await
    }

    pub(crate) async fn connect(url: &str, revision: &'static str, capabilities: Value) -> Self {
        let hello = json!({
            "protocolVersion": revision, "capabilities": capabilities, "clientInfo": {"name": "test", "version": "1"},
        });
        let mut client = Self {
            url: url.parse().unwrap(),
            revision,
            capabilities,
            next_id: AtomicU32::new(1),
            headers: Vec::new(),
            received: Mutex::default(),
        };
        if revision != NEW {
            let mut reply = client.send("initialize", hello).await;
            reply.next().await;
            let session = reply.response.headers()["mcp-session-id"]
                .to_str()
                .unwrap()
                .to_owned();
            client.headers.push(("mcp-session-id", session));
            client
                .post(json!({"method": "notifications/initialized"}))
                .await;
        }
        client
    }

    pub(crate) async fn post(&self, mut message: Value) -> Reply<'_> {
        message["jsonrpc"] = "2.0".into();
        let address = self.url.authority().unwrap().as_str();
        let mut request = hyper::Request::post(self.url.path())
            .body(message.to_string())
            .unwrap();
        let usual = [
            ("host", Some(address)),
            ("content-type", Some("application/json")),
            ("accept", Some("application/json, text/event-stream")),
            ("mcp-protocol-version", Some(self.revision)),
            ("mcp-method", message["method"].as_str()),
            ("mcp-name", message["params"]["name"].as_str()),
        ];
        let usual = usual
            .into_iter()
            .filter_map(|(name, value)| Some((name, value?)));
        for (name, value) in usual.chain(
            self.headers
                .iter()
                .map(|(name, value)| (*name, value.as_str())),
        ) {
            request.headers_mut().insert(name, value.parse().unwrap());
        }
        let stream = TokioIo::new(TcpStream::connect(address).await.unwrap());
        let (mut sender, connection) = hyper::client::conn::http1::handshake(stream).await.unwrap();
        tokio::spawn(connection);
        let response = soon(sender.send_request(request)).await.unwrap();
        Reply {
            client: self,
            request: message,
            response,
            unread: Vec::new(),
        }
    }

    pub(crate) async fn send(&self, method: &str, mut params: Value) -> Reply<'_> {
        if self.revision == NEW {
            params["_meta"]["io.modelcontextprotocol/protocolVersion"] = NEW.into();
            params["_meta"]["io.modelcontextprotocol/clientCapabilities"] =
                self.capabilities.clone();
        }
        let id = self.next_id.fetch_add(1, Ordering::SeqCst);
        self.post(json!({"id": id, "method": method, "params": params}))
            .await
    }

    pub(crate) async fn request(&self, method: &str, params: Value) -> Value {
        self.send(method, params).await.next().await
    }

    pub(crate) async fn call(&self, name: &str, arguments: Value) -> Value {
        self.request("tools/call", json!({"name": name, "arguments": arguments}))
            .await
    }

    pub(crate) async fn tools(&self) -> Vec<Value> {
        let list = self.request("tools/list", json!({})).await;
        list["result"]["tools"]
            .as_array()
            .unwrap_or_else(|| panic!("no tools in {list}"))
            .clone()
    }

    pub(crate) async fn tool(&self, name: &str) -> Value {
        self.tools()
            .await
            .into_iter()
            .find(|tool| tool["name"] == name)
            .unwrap()
    }

    /// Calls a tool that asks, and answers. Gives the question's parameters and the last response.
    pub(crate) async fn confirm(
        &self,
        name: &str,
        arguments: Value,
        answer: Value,
    ) -> (Value, Value) {
        let mut call = json!({"name": name, "arguments": arguments});
        let mut reply = self.send("tools/call", call.clone()).await;
        let first = reply.next().await;
        if self.revision == NEW {
            assert_eq!(first["result"]["resultType"], "input_required", "{first}");
            call["requestState"] = first["result"]["requestState"].clone();
            call["inputResponses"] = json!({"confirm": answer});
            let question = first["result"]["inputRequests"]["confirm"]["params"].clone();
            return (question, self.request("tools/call", call).await);
        }
        assert_eq!(first["method"], "elicitation/create", "{first}");
        self.post(json!({"id": first["id"], "result": answer}))
            .await;
        (first["params"].clone(), reply.next().await)
    }
}

pub(crate) struct Reply<'c> {
    client: &'c Client,
    pub(crate) request: Value,
    pub(crate) response: hyper::Response<Incoming>,
    unread: Vec<u8>,
}

impl Reply<'_> {
    /// The next message, from a body of JSON or of server-sent events.
    pub(crate) async fn next(&mut self) -> Value {
        loop {
            while let Some(end) = self.unread.iter().position(|byte| *byte == b'\n') {
                let line: Vec<_> = self.unread.drain(..=end).collect();
                if let Ok(message) =
                    serde_json::from_slice::<Value>(line.strip_prefix(b"data:").unwrap_or(&line))
                {
                    let method = self.request["method"].as_str().unwrap().to_owned();
                    self.client
                        .received
                        .lock()
                        .unwrap()
                        .push((method, message.clone()));
                    return message;
                }
            }
            match soon(self.response.body_mut().frame()).await {
                Some(frame) => self.unread.extend(frame.unwrap().into_data().unwrap()),
                None if self.unread.is_empty() => panic!("no message: {}", self.response.status()),
                None => self.unread.push(b'\n'),
            }
        }
    }

    /// The notifications, and then the response.
    pub(crate) async fn all(mut self) -> (Vec<Value>, Value) {
        let mut notifications = Vec::new();
        loop {
            match self.next().await {
                response if response.get("id").is_some() => return (notifications, response),
                notification => notifications.push(notification),
            }
        }
    }
}
