//! The question of a server behind this one, which `ask_client` passes on.

use serde_json::json;
use tool_mcp::{Bearer, Identity, Server, ask_client};
use tool_runtime::{Registry, tool, tools};

use crate::client::{BOTH, Client, NEW, OLD, accept, start, text};

/// Sign the lease.
#[tool(writes, confirm)]
fn sign() -> &'static str {
    "Signed."
}

async fn proxy() -> Server {
    let registry = Registry::builder().tools(tools![sign]).single_user();
    let url = start(Server::new(registry.build().unwrap(), ())).await;
    let behind = tool_mcp::Client::builder()
        .on_question(ask_client)
        .connect(url);
    let tools = behind.await.unwrap().tools().await.unwrap();
    Server::new(Registry::new(tools).unwrap(), ())
}

#[tokio::test]
async fn only_the_subject_who_made_a_call_can_answer_its_question() {
    let bearer = Bearer::new("http://127.0.0.1/mcp", async |name| Ok(Identity::new(name)));
    let mut client = Client::of(proxy().await.bearer(bearer.unwrap()), NEW).await;
    let signed_in = |name| vec![("authorization", format!("Bearer {name}"))];
    client.headers = signed_in("first");
    let asked = client.call("sign", json!({})).await["result"].take();
    let key = asked["inputRequests"]
        .as_object()
        .unwrap()
        .keys()
        .next()
        .unwrap();
    let answer = json!({"name": "sign", "requestState": asked["requestState"], "inputResponses": {key: accept()}});
    for (name, result) in [("second", "OUTCOME_UNKNOWN"), ("first", "Signed.")] {
        client.headers = signed_in(name);
        let response = client.request("tools/call", answer.clone()).await;
        assert!(text(&response).starts_with(result), "{response}");
    }
}

#[tokio::test]
async fn a_shutdown_waits_for_no_answer() {
    for revision in BOTH {
        let server = proxy().await;
        let handle = server.handle();
        let client = Client::of(server, revision).await;
        let mut reply = client.send("tools/call", json!({"name": "sign"})).await;
        assert!(reply.next().await.to_string().contains("sign asks:"));
        handle.shutdown().await.unwrap();
    }
}

#[tokio::test]
async fn an_older_client_answers_during_the_call() {
    let client = Client::of(proxy().await, OLD).await;
    let (question, response) = client.confirm("sign", json!({}), accept()).await;
    assert_eq!(question["requestedSchema"]["required"], json!(["approve"]));
    assert_eq!(text(&response), "Signed.");
}
