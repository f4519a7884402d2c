use serde_json::json;

use crate::client::{BOTH, Client, NEW, OLD, Reply, soon, text};
use crate::library::server;

#[tokio::test]
async fn progress_only_rises_and_comes_before_the_result() {
    for revision in BOTH {
        let client = Client::of(server().0, revision).await;
        let call = json!({"name": "dust", "_meta": {"progressToken": "p"}});
        let (reports, response) = client.send("tools/call", call).await.all().await;
        let done: Vec<_> = reports
            .iter()
            .map(|report| report["params"]["progress"].as_f64().unwrap())
            .collect();
        assert!(done == [1.0, 3.0] || done == [3.0], "{done:?}");
        let last = &reports.last().unwrap()["params"];
        assert_eq!(
            (&last["progressToken"], &last["message"]),
            (&json!("p"), &json!("Dusting"))
        );
        assert_eq!(last["total"].as_f64(), Some(3.0));
        assert_eq!(text(&response), "Done.");
    }
}

#[tokio::test]
async fn progress_is_not_sent_unasked() {
    for revision in BOTH {
        let client = Client::of(server().0, revision).await;
        assert_eq!(text(&client.call("dust", json!({})).await), "Done.");
    }
}

/// A call of `wait` that has started.
async fn waiting(client: &Client) -> Reply<'_> {
    let mut reply = client
        .send(
            "tools/call",
            json!({"name": "wait", "_meta": {"progressToken": 1}}),
        )
        .await;
    assert_eq!(reply.next().await["method"], "notifications/progress");
    reply
}

#[tokio::test]
async fn a_cancellation_reaches_the_tool_while_other_calls_go_on() {
    let (server, desk) = server();
    let client = Client::of(server, OLD).await;
    let reply = waiting(&client).await;
    assert_eq!(text(&client.call("roll", json!({"dice": 1})).await), "4");
    client.post(json!({"method": "notifications/cancelled", "params": {"requestId": reply.request["id"]}})).await;
    soon(desk.cancelled.notified()).await;
}

#[tokio::test]
async fn hanging_up_cancels_in_the_newer_revision() {
    let (server, desk) = server();
    let client = Client::of(server, NEW).await;
    let reply = waiting(&client).await;
    drop(reply);
    soon(desk.cancelled.notified()).await;
}
