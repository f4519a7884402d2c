use std::time::Duration;

use axum::Router;
use serde_json::json;
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::oneshot;
use tokio::task::JoinHandle;
use tool_mcp::Error;

use crate::bindery::{bindery, binding};
use crate::client::{BOTH, Client, OLD, soon, text};
use crate::library;

async fn serve_with_axum(
    router: Router,
    signal: impl Future<Output = ()> + Send + 'static,
) -> (String, JoinHandle<std::io::Result<()>>) {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/mcp", listener.local_addr().unwrap());
    let serve = axum::serve(listener, router).with_graceful_shutdown(signal);
    (url, tokio::spawn(serve.into_future()))
}

#[tokio::test]
async fn calls_finish_and_streams_end_and_then_serve_returns() {
    for revision in BOTH {
        let (server, bindery) = bindery();
        let handle = server.handle();
        let listening = server
            .shutdown_timeout(Duration::MAX)
            .bind(0)
            .await
            .unwrap();
        let url = listening.url().to_owned();
        let serving = tokio::spawn(listening.serve());
        let client = Client::connect(&url, revision, json!({})).await;
        let address = client.url.authority().unwrap().as_str();
        let _idle = TcpStream::connect(address).await.unwrap();
        let (stream, mut call) = (client.listen().await, binding(&client).await);

        let shutdown = tokio::spawn(async move { handle.shutdown().await });
        stream.end().await;
        assert!(!serving.is_finished() && !shutdown.is_finished());
        bindery.glue.add_permits(1);
        assert_eq!(text(&call.next().await), "Bound.");
        soon(shutdown).await.unwrap().unwrap();
        soon(serving).await.unwrap().unwrap();
    }
}

#[tokio::test]
async fn axums_graceful_shutdown_ends_once_the_calls_have() {
    for revision in BOTH {
        let (server, bindery) = bindery();
        let (handle, (stop, stopped)) = (server.handle(), oneshot::channel());
        let signal = async move {
            stopped.await.unwrap();
            handle.shutdown().await.unwrap();
        };
        let (url, serving) = serve_with_axum(server.into_router(), signal).await;
        let client = Client::connect(&url, revision, json!({})).await;
        let (stream, mut call) = (client.listen().await, binding(&client).await);

        stop.send(()).unwrap();
        stream.end().await;
        let mut late = client.send("tools/call", json!({"name": "echo"})).await;
        assert_eq!(late.response.status(), 503);
        assert!(late.next().await.to_string().contains("was not run"));
        bindery.glue.add_permits(1);
        assert_eq!(text(&call.next().await), "Bound.");
        soon(serving).await.unwrap().unwrap();
        assert_eq!(bindery.echoed.available_permits(), 0);
    }
}

#[tokio::test]
async fn without_a_handle_a_held_stream_delays_axums_shutdown_only_by_the_timeout() {
    let (server, bindery) = bindery();
    let router = server
        .shutdown_timeout(Duration::from_millis(200))
        .into_router();
    let (stop, stopped) = oneshot::channel();
    let (url, serving) = serve_with_axum(router, async { stopped.await.unwrap() }).await;
    let client = Client::connect(&url, OLD, json!({})).await;
    // The client is told when to reconnect, and its session goes on.
    assert!(client.listen().await.end().await.contains("retry:"));
    let (stream, mut call) = (client.listen().await, binding(&client).await);

    stop.send(()).unwrap();
    stream.end().await;
    bindery.glue.add_permits(1);
    assert_eq!(text(&call.next().await), "Bound.");
    soon(serving).await.unwrap().unwrap();
}

#[tokio::test]
async fn a_call_that_outlasts_the_timeout_is_cancelled_and_reported() {
    for revision in BOTH {
        let server = bindery().0.shutdown_timeout(Duration::from_millis(50));
        let handle = server.handle();
        let listening = server.bind(0).await.unwrap();
        let url = listening.url().to_owned();
        let serving = tokio::spawn(listening.serve());
        let client = Client::connect(&url, revision, json!({})).await;
        let address = client.url.authority().unwrap().as_str();
        let mut half_sent = TcpStream::connect(address).await.unwrap();
        let head = b"POST /mcp HTTP/1.1\r\nhost: localhost\r\ncontent-length: 9\r\n\r\n";
        half_sent.write_all(head).await.unwrap();
        let mut call = binding(&client).await;

        for ended in [soon(handle.shutdown()).await, soon(serving).await.unwrap()] {
            assert!(matches!(ended, Err(Error::Unfinished { tools, .. }) if tools == ["bind"]));
        }
        assert_eq!(call.next().await["result"]["isError"], true);
    }
}

#[tokio::test]
async fn a_write_whose_client_hung_up_is_still_waited_for() {
    let (server, bindery) = bindery();
    let handle = server.handle();
    let client = Client::of(server, OLD).await;
    drop(binding(&client).await);
    let shutdown = tokio::spawn(async move { handle.shutdown().await });
    tokio::time::sleep(Duration::from_millis(200)).await;
    assert!(!shutdown.is_finished());
    bindery.glue.add_permits(1);
    soon(shutdown).await.unwrap().unwrap();
    assert_eq!(bindery.glue.available_permits(), 0);
}

#[tokio::test]
async fn a_question_to_a_person_is_not_waited_for() {
    let (server, desk) = library::server();
    let handle = server.handle();
    let client = Client::of(server.shutdown_timeout(Duration::MAX), OLD).await;
    let burn = json!({"name": "burn", "arguments": {"title": "Odes"}});
    let mut call = client.send("tools/call", burn).await;
    assert_eq!(call.next().await["method"], "elicitation/create");
    soon(handle.shutdown()).await.unwrap();
    assert!(text(&call.all().await.1).contains("burn was not run"));
    assert_eq!(desk.burnt(), 0);
}
