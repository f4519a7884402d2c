//! A registry as routes of an rmcp server, compared with our own server.

use std::future::{Ready, ready};
use std::sync::Arc;

use axum::http::request::Parts;
use rmcp::handler::server::tool::{ToolCallContext, ToolRouter};
use rmcp::model::{
    CallToolRequestParams, CallToolResponse, ErrorData, ListToolsResult, PaginatedRequestParams,
    ServerCapabilities, ServerConfig,
};
use rmcp::service::RequestContext;
use rmcp::transport::StreamableHttpService;
use rmcp::transport::streamable_http_server::session::local::LocalSessionManager;
use rmcp::{RoleServer, ServerHandler};
use serde_json::{Value, json};
use tokio::net::TcpListener;
use tool_mcp::Routes;
use tool_runtime::ToolError;

use crate::client::{BOTH, Client, NEW, OLD, accept, soon, text};
use crate::library::{Desk, builder, server};

/// What rmcp's `#[tool_handler]` writes, for any state.
struct Host {
    desk: Desk,
    router: ToolRouter<Desk>,
}

impl ServerHandler for Host {
    fn get_info(&self) -> ServerConfig {
        ServerConfig::new(ServerCapabilities::builder().enable_tools().build())
    }

    async fn list_tools(
        &self,
        _: Option<PaginatedRequestParams>,
        _: RequestContext<RoleServer>,
    ) -> Result<ListToolsResult, ErrorData> {
        Ok(ListToolsResult::with_all_items(self.router.list_all()))
    }

    async fn call_tool(
        &self,
        request: CallToolRequestParams,
        context: RequestContext<RoleServer>,
    ) -> Result<CallToolResponse, ErrorData> {
        let call = ToolCallContext::new(&self.desk, request, context);
        self.router.call(call).await
    }
}

async fn host(routes: Routes<Desk>) -> (String, Desk) {
    let desk = Desk {
        user: "the clerk".into(),
        ..Desk::default()
    };
    let host = Arc::new(Host {
        desk: desk.clone(),
        router: routes.into_router(),
    });
    let service = StreamableHttpService::new(
        move || Ok(host.clone()),
        Arc::new(LocalSessionManager::default()),
        Default::default(),
    );
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/mcp", listener.local_addr().unwrap());
    let app = axum::Router::new().route_service("/mcp", service);
    tokio::spawn(axum::serve(listener, app).into_future());
    (url, desk)
}

fn routes() -> Routes<Desk> {
    Routes::new(builder().build().unwrap())
}

async fn connect(routes: Routes<Desk>, revision: &'static str) -> (Client, Desk) {
    let (url, desk) = host(routes).await;
    let client = Client::connect(&url, revision, json!({"elicitation": {}})).await;
    (client, desk)
}

#[tokio::test]
async fn tools_are_listed_as_on_our_own_server() {
    for revision in BOTH {
        let mut expected = Client::of(server().0, revision).await.tools().await;
        expected.sort_by_key(|tool| tool["name"].as_str().map(str::to_owned));
        for tool in expected.iter_mut().filter(|_| revision == OLD) {
            // Where our own server wraps a schema, rmcp lists none.
            if tool["outputSchema"]["required"] == json!(["result"]) {
                tool.as_object_mut().unwrap().remove("outputSchema");
            }
        }
        assert_eq!(connect(routes(), revision).await.0.tools().await, expected);
    }
}

#[tokio::test]
async fn results_repairs_and_errors_are_those_of_our_own_server() {
    let calls = [
        ("shelves", json!({})),
        ("first_topic", json!({})),
        ("weekly_topic", json!({})),
        ("census", json!({})),
        ("floor_plan", json!({})),
        ("roll", json!({"dice": "2"})),
        ("roll", json!({"dice": 300})),
        ("roll", json!({"dice": 0})),
    ];
    for revision in BOTH {
        let own = Client::of(server().0, revision).await;
        let (routed, _) = connect(routes(), revision).await;
        for (name, arguments) in calls.clone() {
            let response = routed.call(name, arguments.clone()).await;
            assert!(response["result"].is_object(), "{response}");
            assert_eq!(response, own.call(name, arguments).await);
        }
        assert_eq!(text(&routed.call("whoami", json!({})).await), "the clerk");
    }
}

#[tokio::test]
async fn a_write_is_confirmed_and_runs_once() {
    for revision in BOTH {
        let (client, desk) = connect(routes(), revision).await;
        let book = json!({"title": "Maps"});
        let decline = json!({"action": "decline"});
        let (_, declined) = client.confirm("burn", book.clone(), decline).await;
        assert!(text(&declined).starts_with("DECLINED"), "{declined}");
        assert_eq!(desk.burnt(), 0);

        let (_, approved) = client.confirm("burn", book.clone(), accept()).await;
        assert_eq!(text(&approved), "Done.");
        assert!(text(&client.call("burn", book).await).contains("Already done"));
        assert_eq!(desk.burnt(), 1);
    }
}

#[tokio::test]
async fn a_client_that_cannot_ask_is_refused_unless_it_is_relied_on() {
    for (routes, burnt) in [(routes(), 0), (routes().rely_on_client_prompts(true), 1)] {
        let (url, desk) = host(routes).await;
        let client = Client::connect(&url, NEW, json!({})).await;
        let response = client.call("burn", json!({"title": "Maps"})).await;
        assert_eq!(response["result"]["isError"], burnt == 0, "{response}");
        assert_eq!(desk.burnt(), burnt);
    }
}

#[tokio::test]
async fn progress_comes_out_and_cancellation_goes_in() {
    for revision in BOTH {
        let (client, desk) = connect(routes(), revision).await;
        let call = json!({"name": "wait", "_meta": {"progressToken": 1}});
        let mut reply = client.send("tools/call", call).await;
        assert_eq!(reply.next().await["method"], "notifications/progress");
        if revision == OLD {
            let params = json!({"requestId": reply.request["id"]});
            let cancellation = json!({"method": "notifications/cancelled", "params": params});
            client.post(cancellation).await;
        } else {
            drop(reply);
        }
        soon(desk.cancelled.notified()).await;
    }
}

fn sign_in(desk: &Desk, request: &RequestContext<RoleServer>) -> Ready<Result<Desk, ToolError>> {
    let headers = &request.extensions.get::<Parts>().unwrap().headers;
    let user = headers.get("x-user").map(|user| user.to_str().unwrap());
    ready(match user {
        None => Err(ToolError::forbidden("Nobody is signed in.")),
        Some("panic") => panic!("secret"),
        Some(user) => Ok(Desk {
            user: format!("{user}, with {}", desk.user),
            ..desk.clone()
        }),
    })
}

#[tokio::test]
async fn a_context_comes_from_the_server_and_the_request_or_the_call_is_refused() {
    let cases = [
        (Some("Ada"), "Ada, with the clerk"),
        (None, "FORBIDDEN: Nobody is signed in."),
        (Some("panic"), "UNKNOWN: The tool failed unexpectedly."),
    ];
    for revision in BOTH {
        for (user, expected) in cases {
            let routes = Routes::per_request(builder().build().unwrap(), sign_in);
            let (mut client, _) = connect(routes, revision).await;
            let header = user.map(|user| ("x-user", user.to_owned()));
            client.headers.extend(header);
            let response: Value = client.call("whoami", json!({})).await;
            assert_eq!(text(&response).lines().next(), Some(expected));
        }
    }
}
