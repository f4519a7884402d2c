use std::time::Duration;

use serde_json::json;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::sleep;

use crate::bindery::{bindery, binding};
use crate::client::{BOTH, Client, NEW, OLD, soon, start, text};

const MOMENT: Duration = Duration::from_millis(20);

#[tokio::test]
async fn a_new_session_closes_the_one_that_was_idle_longest() {
    let (server, bindery) = bindery();
    let url = start(server.max_idle_sessions(2)).await;
    let connect = || Client::connect(&url, OLD, json!({}));
    let listening = connect().await;
    let _stream = listening.listen().await;
    let calling = connect().await;
    let mut call = binding(&calling).await;
    let (used, abandoned) = (connect().await, connect().await);
    assert_eq!(used.status().await, 200);
    let newest = connect().await;

    assert_eq!(abandoned.status().await, 404);
    for client in [&listening, &calling, &used, &newest] {
        assert_eq!(client.status().await, 200);
    }
    bindery.glue.add_permits(1);
    assert_eq!(text(&call.next().await), "Bound.");
}

#[tokio::test]
async fn a_session_ends_when_it_is_deleted_or_left_idle() {
    let deleted = Client::of(bindery().0, OLD).await;
    assert_eq!(deleted.bare("DELETE").await.response.status(), 204);
    assert_eq!(deleted.status().await, 404);

    let idle = Client::of(bindery().0.session_timeout(MOMENT), OLD).await;
    soon(async {
        while idle.send("ping", json!({})).await.response.status() != 404 {
            sleep(5 * MOMENT).await;
        }
    })
    .await;
}

#[tokio::test]
async fn a_half_sent_request_is_closed() {
    let client = Client::of(bindery().0.read_timeout(Duration::from_secs(1)), NEW).await;
    let head = "POST /mcp HTTP/1.1\r\nhost: localhost\r\ncontent-length: 100\r\n";
    for (sent, answer) in [
        ("", ""),
        (head, ""),
        (&format!("{head}\r\n{{"), "HTTP/1.1 408"),
    ] {
        let address = client.url.authority().unwrap().as_str();
        let mut stream = TcpStream::connect(address).await.unwrap();
        stream.write_all(sent.as_bytes()).await.unwrap();
        let mut received = String::new();
        soon(stream.read_to_string(&mut received)).await.unwrap();
        assert_eq!(received.get(..12).unwrap_or_default(), answer);
    }
}

#[tokio::test]
async fn the_read_timeout_does_not_cut_a_slow_call() {
    let client = Client::of(bindery().0.read_timeout(Duration::from_secs(1)), NEW).await;
    assert_eq!(
        text(&client.call("dry", json!({"seconds": 2})).await),
        "Dry."
    );
}

#[tokio::test]
async fn the_largest_values_turn_the_limits_off() {
    let server = (bindery().0)
        .read_timeout(Duration::MAX)
        .session_timeout(Duration::MAX)
        .shutdown_timeout(Duration::MAX)
        .max_idle_sessions(usize::MAX)
        .max_message_bytes(usize::MAX)
        .max_requests(usize::MAX);
    let handle = server.handle();
    let client = Client::of(server, OLD).await;
    let long = json!({"name": "echo", "_meta": {"padding": "a".repeat(5_000_000)}});
    assert_eq!(text(&client.request("tools/call", long).await), "None None");
    soon(handle.shutdown()).await.unwrap();
}

#[tokio::test]
async fn a_body_over_the_limit_is_refused() {
    let client = Client::of(bindery().0.max_message_bytes(500), NEW).await;
    let call = json!({"name": "echo", "arguments": {"text": "a".repeat(500)}});
    let mut reply = client.send("tools/call", call).await;
    assert_eq!(reply.response.status(), 413);
    let response = reply.next().await;
    assert_eq!(response["id"], reply.request["id"]);
    assert!(response.to_string().contains("limit of 500 bytes"));
}

#[tokio::test]
async fn a_request_past_the_limit_is_refused_until_another_ends() {
    for revision in BOTH {
        let (server, bindery) = bindery();
        let client = Client::of(server.max_requests(1), revision).await;
        let call = binding(&client).await;
        let mut refused = client.send("tools/call", json!({"name": "echo"})).await;
        assert_eq!(refused.response.status(), 503);
        assert_eq!(refused.response.headers()["retry-after"], "1");
        assert_eq!(refused.next().await["id"], refused.request["id"]);
        assert_eq!(bindery.echoed.available_permits(), 0);

        if revision == OLD {
            let params = json!({"requestId": call.request["id"]});
            client
                .post(json!({"method": "notifications/cancelled", "params": params}))
                .await;
        }
        drop(call);
        soon(async {
            while client.status().await != 200 {
                sleep(MOMENT).await;
            }
        })
        .await;
    }
}
