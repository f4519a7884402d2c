use serde_json::{Value, json};
use tool_mcp::Server;

use crate::bindery::{Bindery, bindery, binding};
use crate::client::{BOTH, Client, NEW, OLD, start, text};

async fn capabilities(server: Server<Bindery>, revision: &'static str) -> Value {
    let client = Client::of(server, revision).await;
    if revision == NEW {
        client.request("server/discover", json!({})).await;
    }
    client.received.into_inner().unwrap()[0].1["result"]["capabilities"].take()
}

#[tokio::test]
async fn every_client_is_told_and_a_running_call_ends_on_the_old_registry() {
    let (server, bindery) = bindery();
    let handle = server.handle();
    let url = start(server).await;
    let old = Client::connect(&url, OLD, json!({})).await;
    let new = Client::connect(&url, NEW, json!({})).await;
    let mut streams = [old.listen().await, new.listen().await];
    let mut call = binding(&old).await;

    let all = Bindery::registry();
    for (registry, count) in [(all.read_only(), 1), (all, 3)] {
        handle.replace(registry);
        for (client, stream) in [&old, &new].into_iter().zip(&mut streams) {
            assert_eq!(
                stream.next().await["method"],
                "notifications/tools/list_changed"
            );
            assert_eq!(client.tools().await.len(), count);
            let dried = client.call("dry", json!({"seconds": 0})).await;
            assert_eq!(dried.get("error").is_some(), count == 1);
        }
    }
    bindery.glue.add_permits(1);
    assert_eq!(text(&call.next().await), "Bound.");
}

#[tokio::test]
async fn the_per_request_closure_gets_the_new_registry() {
    let server = Server::per_request(Bindery::registry(), |registry, _| async move {
        Ok((registry.view(|tool| tool.name() != "dry"), bindery().1))
    });
    let handle = server.handle();
    let client = Client::of(server, NEW).await;
    assert_eq!(client.tools().await.len(), 2);
    handle.replace(Bindery::registry().read_only());
    assert_eq!(client.tools().await.len(), 1);
}

#[tokio::test]
async fn notices_are_promised_only_where_they_can_come() {
    let (fixed, changing) = (
        json!({"tools": {}}),
        json!({"tools": {"listChanged": true}}),
    );
    let with_handle = |stateless| {
        let server = bindery().0.stateless(stateless);
        server.handle();
        server
    };
    for revision in BOTH {
        assert_eq!(capabilities(bindery().0, revision).await, fixed);
        assert_eq!(capabilities(with_handle(false), revision).await, changing);
    }
    assert_eq!(capabilities(with_handle(true), OLD).await, fixed);
    assert_eq!(capabilities(with_handle(true), NEW).await, changing);
}
