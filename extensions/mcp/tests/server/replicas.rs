use serde_json::json;
use tool_mcp::Server;

use crate::client::{Client, NEW, OLD, accept, start, text};
use crate::library::{Desk, builder};

/// Two stateless servers. Their registry is a clone, so they share its store.
async fn replicas() -> ([String; 2], Desk) {
    let (registry, desk) = (builder().build().unwrap(), Desk::default());
    let replica = || start(Server::new(registry.clone(), desk.clone()).stateless(true));
    ([replica().await, replica().await], desk)
}

#[tokio::test]
async fn an_older_client_may_go_from_one_replica_to_another() {
    let ([first, second], desk) = replicas().await;
    let mut client = Client::connect(&first, OLD, json!({"elicitation": {}})).await;
    assert!(client.headers.is_empty());
    client.url = second.parse().unwrap();

    let shelves = client.call("shelves", json!({})).await;
    assert_eq!(
        shelves["result"]["structuredContent"],
        json!({"result": ["Poetry", "Maps"]})
    );
    let dust = json!({"name": "dust", "_meta": {"progressToken": 1}});
    assert!(
        !client
            .send("tools/call", dust)
            .await
            .all()
            .await
            .0
            .is_empty()
    );
    assert_eq!(client.bare("GET").await.response.status(), 405);

    let burn = client.call("burn", json!({"title": "Odes"})).await;
    assert!(text(&burn).contains("approval"), "{burn}");
    assert_eq!(desk.burnt(), 0);
}

#[tokio::test]
async fn one_replica_asks_and_another_takes_the_answer() {
    let ([first, second], desk) = replicas().await;
    let mut client = Client::connect(&first, NEW, json!({"elicitation": {}})).await;
    let mut call = json!({"name": "burn", "arguments": {"title": "Odes"}});
    let asked = client.request("tools/call", call.clone()).await;
    call["requestState"] = asked["result"]["requestState"].clone();
    call["inputResponses"] = json!({"confirm": accept()});
    client.url = second.parse().unwrap();
    assert_eq!(text(&client.request("tools/call", call).await), "Done.");
    assert_eq!(desk.burnt(), 1);
}
