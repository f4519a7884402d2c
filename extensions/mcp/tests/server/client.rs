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
    pub(crate) url: Uri,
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
        let mut client = Self::new(url, revision, capabilities);
        client.initialize().await;
        client
    }

    /// A client that has sent nothing yet.
    pub(crate) fn new(url: &str, revision: &'static str, capabilities: Value) -> Self {
        Self {
            url: url.parse().unwrap(),
            revision,
            capabilities,
            next_id: AtomicU32::new(1),
            headers: Vec::new(),
            received: Mutex::default(),
        }
    }

    pub(crate) async fn initialize(&mut self) {
        if self.revision == NEW {
            return;
        }
        let hello = json!({
            "protocolVersion": self.revision, "capabilities": self.capabilities, "clientInfo": {"name": "test", "version": "1"},
        });
        let mut reply = self.send("initialize", hello).await;
        reply.next().await;
        let session = reply.response.headers().get("mcp-session-id");
        let session = session.map(|id| ("mcp-session-id", id.to_str().unwrap().to_owned()));
        self.headers.extend(session);
        self.post(json!({"method": "notifications/initialized"}))
            .await;
    }

    pub(crate) async fn post(&self, mut message: Value) -> Reply<'_> {
        message["jsonrpc"] = "2.0".into();
        let body = message.to_string();
        self.http("POST", message, body).await
    }

    /// Sends any `body`, with the headers that go with `message`.
    pub(crate) async fn http(&self, method: &str, message: Value, body: String) -> Reply<'_> {
        let address = self.url.authority().unwrap().as_str();
        let request = hyper::Request::builder().method(method);
        let mut request = request.uri(self.url.path()).body(body).unwrap();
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

    /// A request with no body.
    pub(crate) async fn bare(&self, method: &str) -> Reply<'_> {
        self.http(method, json!({"method": method}), String::new())
            .await
    }

    /// The stream on which this client's revision gets notices.
    pub(crate) async fn listen(&self) -> Reply<'_> {
        if self.revision != NEW {
            let stream = self.bare("GET").await;
            assert_eq!(stream.response.status(), 200);
            return stream;
        }
        let wanted = json!({"notifications": {"toolsListChanged": true}});
        let mut stream = self.send("subscriptions/listen", wanted).await;
        let first = stream.next().await;
        assert_eq!(first["method"], "notifications/subscriptions/acknowledged");
        stream
    }

    pub(crate) fn message(&self, method: &str, mut params: Value) -> Value {
        if self.revision == NEW {
            params["_meta"]["io.modelcontextprotocol/protocolVersion"] = NEW.into();
            params["_meta"]["io.modelcontextprotocol/clientCapabilities"] =
                self.capabilities.clone();
        }
        let id = self.next_id.fetch_add(1, Ordering::SeqCst);
        json!({"jsonrpc": "2.0", "id": id, "method": method, "params": params})
    }

    pub(crate) async fn send(&self, method: &str, params: Value) -> Reply<'_> {
        self.post(self.message(method, params)).await
    }

    pub(crate) async fn status(&self) -> u16 {
        let reply = self.send("tools/list", json!({})).await;
        let status = reply.response.status().as_u16();
        reply.end().await;
        status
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

    /// Waits for the server to end the body, and gives what was left of it.
    pub(crate) async fn end(mut self) -> String {
        let rest = soon(self.response.into_body().collect()).await.unwrap();
        self.unread.extend(rest.to_bytes());
        String::from_utf8(self.unread).unwrap()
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
