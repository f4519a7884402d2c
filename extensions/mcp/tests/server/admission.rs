use serde_json::json;
use tool_mcp::Server;
use tool_runtime::ToolError;

use crate::client::{BOTH, Client, NEW, text};
use crate::confirmation::approved;
use crate::library::{Desk, builder};

fn server() -> Server<Desk> {
    Server::per_request(builder().build().unwrap(), |registry, request| async move {
        let (view, user) = match request.header("X-User") {
            None => return Err(ToolError::forbidden("Nobody is signed in.")),
            Some("broken") => return Err(ToolError::database_error("secret host")),
            Some("panic") => panic!("secret state"),
            Some("guest") => (registry.read_only(), "guest".to_owned()),
            Some(user) => (registry, user.to_owned()),
        };
        Ok((
            view,
            Desk {
                user,
                ..Desk::default()
            },
        ))
    })
}

#[tokio::test]
async fn each_request_has_its_own_context_and_view() {
    for revision in BOTH {
        let mut client = Client::of(server(), revision).await;
        for (user, may_burn) in [("ada", true), ("guest", false)] {
            client.headers.push(("x-user", user.into()));
            assert_eq!(text(&client.call("whoami", json!({})).await), user);
            assert_eq!(
                client
                    .tools()
                    .await
                    .iter()
                    .any(|tool| tool["name"] == "burn"),
                may_burn
            );
            assert_eq!(
                client
                    .call("burm", json!({}))
                    .await
                    .to_string()
                    .contains("burn"),
                may_burn
            );
        }
        assert_eq!(
            client.call("burn", json!({"title": "Odes"})).await["error"]["code"],
            -32602
        );
    }
}

#[tokio::test]
async fn a_refusal_or_a_panic_ends_the_request_and_leaks_nothing() {
    for revision in BOTH {
        let mut client = Client::of(server(), revision).await;
        assert!(
            text(&client.call("whoami", json!({})).await)
                .starts_with("FORBIDDEN: Nobody is signed in.")
        );
        assert_eq!(
            client.request("tools/list", json!({})).await["error"]["code"],
            -32600
        );
        for user in ["broken", "panic"] {
            client.headers.push(("x-user", user.into()));
            assert_eq!(
                client.call("whoami", json!({})).await["result"]["isError"],
                true
            );
            assert_eq!(
                client.request("tools/list", json!({})).await["error"]["code"],
                -32603
            );
        }
        assert!(
            !json!(*client.received.lock().unwrap())
                .to_string()
                .contains("secret")
        );
    }
}

#[tokio::test]
async fn one_user_cannot_use_anothers_token() {
    let mut client = Client::of(server(), NEW).await;
    client.headers.push(("x-user", "ada".into()));
    let token =
        client.call("burn", json!({"title": "Odes"})).await["result"]["requestState"].take();
    client.headers.push(("x-user", "bo".into()));
    assert!(
        text(&client.request("tools/call", approved("Odes", &token)).await)
            .starts_with("CONFIRMATION_EXPIRED")
    );
}

#[tokio::test]
async fn a_list_may_not_be_cached_for_others() {
    let list = Client::of(crate::library::server().0, NEW)
        .await
        .request("tools/list", json!({}))
        .await;
    assert_eq!(
        (&list["result"]["cacheScope"], &list["result"]["ttlMs"]),
        (&json!("private"), &json!(0))
    );
}
