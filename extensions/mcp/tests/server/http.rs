use axum::{Extension, Router};
use serde_json::json;
use tool_mcp::{Error, Server};

use crate::client::{BOTH, Client, NEW, OLD, text};
use crate::library::{Desk, builder, server};

#[tokio::test]
async fn only_loopback_and_named_hosts_and_origins_are_answered() {
    let cases = [
        ("origin", "http://localhost:5173", 200, 200),
        ("origin", "http://[::1]:5173", 200, 200),
        ("origin", "https://app.example", 403, 200),
        ("origin", "https://app.example:8443", 403, 403),
        ("origin", "http://app.example", 403, 403),
        ("origin", "https://any.example:8443", 403, 200),
        ("origin", "http://localhost.other.example", 403, 403),
        ("origin", "null", 403, 403),
        ("host", "localhost:1", 200, 200),
        ("host", "[::1]:1", 200, 200),
        ("host", "tools.example", 403, 200),
        ("host", "other.example", 403, 403),
    ];
    for revision in BOTH {
        let wider = server()
            .0
            .allow_host("tools.example")
            .allow_origin("https://app.example");
        let wider = wider.allow_origin("https://any.example:*");
        let mut clients = [
            Client::of(server().0, revision).await,
            Client::of(wider, revision).await,
        ];
        for (header, value, by_default, when_allowed) in cases {
            for (client, status) in clients.iter_mut().zip([by_default, when_allowed]) {
                client.headers.push((header, value.into()));
                assert_eq!(
                    client.send("tools/list", json!({})).await.response.status(),
                    status,
                    "{value}"
                );
                client.headers.pop();
            }
        }
    }
}

#[tokio::test]
async fn it_binds_to_loopback_and_names_a_port_that_is_taken() {
    let first = server().0.bind(0).await.unwrap();
    let port = first
        .url()
        .strip_prefix("http://127.0.0.1:")
        .unwrap()
        .strip_suffix("/mcp")
        .unwrap();
    let error = server().0.bind(port.parse().unwrap()).await.unwrap_err();
    assert!(matches!(error, Error::Bind { .. }));
    assert_eq!(
        error.to_string(),
        format!("cannot listen on 127.0.0.1:{port}")
    );
}

#[tokio::test]
async fn a_mounted_router_sees_what_a_middleware_left() {
    let server = Server::per_request(builder().build().unwrap(), |registry, request| async move {
        Ok((registry, request.extension::<Desk>().unwrap().clone()))
    });
    let desk = Desk {
        user: "ada".into(),
        ..Desk::default()
    };
    let app = Router::new()
        .nest("/api", server.into_router())
        .layer(Extension(desk));
    let listener = tokio::net::TcpListener::bind("127.0.0.1:0").await.unwrap();
    let url = format!("http://{}/api/mcp", listener.local_addr().unwrap());
    tokio::spawn(axum::serve(listener, app).into_future());
    for revision in BOTH {
        let client = Client::connect(&url, revision, json!({})).await;
        assert_eq!(text(&client.call("whoami", json!({})).await), "ada");
    }
}

#[tokio::test]
async fn the_server_gives_its_name_and_instructions() {
    let named = || {
        server()
            .0
            .name("library")
            .version("2.0")
            .instructions("Whisper.")
    };
    let old = Client::of(named(), OLD)
        .await
        .received
        .into_inner()
        .unwrap()
        .remove(0)
        .1;
    let new = Client::of(named(), NEW)
        .await
        .request("server/discover", json!({}))
        .await;
    for opening in [old, new] {
        assert!(
            opening
                .to_string()
                .contains(r#"{"name":"library","version":"2.0"}"#),
            "{opening}"
        );
        assert_eq!(opening["result"]["instructions"], "Whisper.");
    }
}
