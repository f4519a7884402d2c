//! rmcp's macros. Timed calls go straight to the router; bad calls go to a server, over a pipe.

use std::time::Duration;

use rmcp::handler::server::tool::{ToolCallContext, ToolRouter};
use rmcp::handler::server::wrapper::{Json, Parameters};
use rmcp::model::{CallToolRequestParams, CallToolResponse, RequestId};
use rmcp::service::{RequestContext, RunningService};
use rmcp::{RoleServer, ServiceExt, tool, tool_router};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncWriteExt, BufReader, DuplexStream};
use tokio::runtime::{Builder, Runtime};

use super::library::{Library, Reply, TOOL, finish};
use crate::orders::{self, Order, Status};

const PATIENCE: Duration = Duration::from_secs(2);

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Arguments {
    /// The customer's email address.
    customer_email: Option<String>,
    /// The order number.
    #[schemars(pattern(r"^ORD-[0-9]+$"))]
    order_id: Option<String>,
    /// Only orders in this state.
    status: Option<Status>,
    /// Most orders to return.
    #[serde(default = "default_limit")]
    #[schemars(range(min = 1, max = 50))]
    limit: u32,
}

fn default_limit() -> u32 {
    10
}

struct Server;

#[tool_router(server_handler)]
impl Server {
    /// Search a customer's orders.
    #[tool]
    async fn search_orders(
        &self,
        Parameters(a): Parameters<Arguments>,
    ) -> Result<Json<Vec<Order>>, String> {
        let found = orders::search(a.customer_email, a.order_id, a.status, a.limit);
        found.map(Json).map_err(|error| error.to_string())
    }
}

#[tool_router(router = text_router)]
impl Server {
    /// Search a customer's orders.
    #[tool(name = "search_orders")]
    async fn as_text(&self, Parameters(a): Parameters<Arguments>) -> Result<String, String> {
        let found = orders::search(a.customer_email, a.order_id, a.status, a.limit);
        let found = found.map_err(|error| error.to_string())?;
        serde_json::to_string(&found).map_err(|error| error.to_string())
    }
}

pub struct Rmcp {
    router: ToolRouter<Server>,
    /// A call's context needs a `Peer`, which only a running server has.
    server: RunningService<RoleServer, Server>,
    pipe: BufReader<DuplexStream>,
    last_id: u32,
    runtime: Runtime,
}

impl Rmcp {
    pub fn structured() -> crate::error::Result<Self> {
        Self::start(Server::tool_router())
    }

    pub fn text() -> crate::error::Result<Self> {
        Self::start(Server::text_router())
    }

    fn start(router: ToolRouter<Server>) -> crate::error::Result<Self> {
        let runtime = Builder::new_current_thread().enable_time().build()?;
        let (near, far) = tokio::io::duplex(1 << 16);
        let mut pipe = BufReader::new(near);
        let hello = json!({"jsonrpc": "2.0", "id": 0, "method": "initialize", "params": {
            "protocolVersion": "2025-11-25", "capabilities": {},
            "clientInfo": {"name": "peers", "version": "0"}}});
        let ready = json!({"jsonrpc": "2.0", "method": "notifications/initialized"});
        runtime.block_on(pipe.write_all(format!("{hello}\n{ready}\n").as_bytes()))?;
        let server = runtime.block_on(Server.serve(far))?;
        runtime.block_on(pipe.read_line(&mut String::new()))?;
        Ok(Self {
            router,
            server,
            pipe,
            last_id: 0,
            runtime,
        })
    }
}

impl Library for Rmcp {
    fn input_schema(&self) -> Value {
        json!(self.router.list_all()[0].input_schema)
    }

    fn call(&self, name: &str, arguments: &str, read: &mut dyn FnMut(Reply)) {
        // A static name spares rmcp an allocation.
        let mut request = match name {
            TOOL => CallToolRequestParams::new(TOOL),
            _ => CallToolRequestParams::new(name.to_owned()),
        };
        request.arguments = Some(serde_json::from_str(arguments).expect("a JSON object"));
        let context = RequestContext::new(RequestId::Number(1), self.server.peer().clone());
        let context = ToolCallContext::new(&Server, request, context);
        match finish(self.router.call(context)) {
            Ok(CallToolResponse::Complete(result)) => {
                let text = &result.content[0].as_text().expect("a text block").text;
                read(if result.is_error == Some(true) {
                    Err(text)
                } else {
                    Ok(text)
                });
            }
            Ok(_) => unreachable!("the tool asks for no input and starts no task"),
            Err(error) => read(Err(&error.message)),
        }
    }

    fn send(&mut self, name: &str, arguments: &str) -> Option<Result<String, String>> {
        self.last_id += 1;
        let arguments: Value = serde_json::from_str(arguments).expect("a JSON object");
        let request = json!({"jsonrpc": "2.0", "id": self.last_id, "method": "tools/call",
            "params": {"name": name, "arguments": arguments}});
        let (request, mut line) = (format!("{request}\n"), String::new());
        let exchange = async {
            self.pipe
                .write_all(request.as_bytes())
                .await
                .expect("an open pipe");
            tokio::time::timeout(PATIENCE, self.pipe.read_line(&mut line)).await
        };
        self.runtime.block_on(exchange).ok()?.expect("an open pipe");

        let reply: Value = serde_json::from_str(&line).expect("a JSON-RPC reply");
        assert_eq!(reply["id"], self.last_id);
        if let Some(message) = reply["error"]["message"].as_str() {
            return Some(Err(message.to_owned()));
        }
        let result = &reply["result"];
        let text = result["content"][0]["text"]
            .as_str()
            .expect("a text block")
            .to_owned();
        Some(if result["isError"] == true {
            Err(text)
        } else {
            Ok(text)
        })
    }
}
