use std::time::Duration;

use serde_json::{Value, json};
use tool_mcp::Server;
use tool_runtime::Verdict;

use crate::client::{BOTH, Client, NEW, OLD, accept, start, text};
use crate::library::{Desk, builder, server};

fn book() -> Value {
    json!({"title": "Odes"})
}

pub(crate) fn approved(title: &str, token: &Value) -> Value {
    json!({"name": "burn", "arguments": {"title": title}, "requestState": token, "inputResponses": {"confirm": accept()}})
}

#[tokio::test]
async fn an_approved_call_runs_once() {
    for revision in BOTH {
        let (server, desk) = server();
        let client = Client::of(server, revision).await;
        let (question, response) = client.confirm("burn", book(), accept()).await;
        assert!(
            question["message"]
                .as_str()
                .unwrap()
                .ends_with("burn {\n  \"title\": \"Odes\"\n}")
        );
        assert_eq!(text(&response), "Done.");
        assert!(text(&client.call("burn", book()).await).contains("Already done"));
        assert_eq!(desk.burnt(), 1);
    }
}

#[tokio::test]
async fn every_way_of_saying_no_runs_nothing() {
    for revision in BOTH {
        let (server, desk) = server();
        let client = Client::of(server, revision).await;
        for answer in [
            json!({"action": "decline"}),
            json!({"action": "decline", "content": {"approve": true}}),
            json!({"action": "cancel"}),
            json!({"action": "accept", "content": {"approve": false}}),
            json!({"action": "accept", "content": {}}),
            json!({"action": "accept"}),
        ] {
            let (_, response) = client.confirm("burn", book(), answer).await;
            assert!(text(&response).starts_with("DECLINED"), "{response}");
            assert_eq!(response["result"]["isError"], true);
        }
        assert_eq!(desk.burnt(), 0);
    }
}

#[tokio::test]
async fn an_answer_that_says_nothing_approves_nothing() {
    for answer in [
        json!({"action": "accept", "content": {"approve": "yes"}}),
        json!({}),
    ] {
        let (server, desk) = server();
        let url = start(server).await;
        let old = Client::connect(&url, OLD, json!({"elicitation": {}})).await;
        let (_, response) = old.confirm("burn", book(), answer.clone()).await;
        assert!(
            text(&response).starts_with("CONFIRMATION_UNANSWERED"),
            "{response}"
        );
        let new = Client::connect(&url, NEW, json!({"elicitation": {}})).await;
        assert_eq!(
            new.confirm("burn", book(), answer).await.1["result"]["resultType"],
            "input_required"
        );
        assert_eq!(desk.burnt(), 0);
    }
}

#[tokio::test]
async fn a_token_fits_one_call_once_and_is_in_no_text() {
    let (server, desk) = server();
    let client = Client::of(server, NEW).await;
    let token = client.call("burn", book()).await["result"]["requestState"].take();
    for (call, start) in [
        (approved("Maps", &token), "CONFLICT"),
        (approved("Odes", &json!("made up")), "CONFIRMATION_EXPIRED"),
        (approved("Odes", &token), "Done."),
        (approved("Odes", &token), "CONFIRMATION_EXPIRED"),
    ] {
        let response = client.request("tools/call", call).await;
        assert!(text(&response).starts_with(start), "{response}");
    }
    assert_eq!(desk.burnt(), 1);
    let everything = json!(*client.received.lock().unwrap()).to_string();
    assert_eq!(everything.matches(token.as_str().unwrap()).count(), 1);
}

#[tokio::test]
async fn a_client_that_cannot_ask_is_refused_unless_its_prompts_are_relied_on() {
    for revision in BOTH {
        for capabilities in [json!({}), json!({"elicitation": {"url": {}}})] {
            let (strict, desk) = server();
            let client =
                Client::connect(&start(strict).await, revision, capabilities.clone()).await;
            assert!(
                text(&client.call("burn", book()).await).starts_with("CONFIRMATION_UNAVAILABLE")
            );
            assert_eq!(desk.burnt(), 0);

            let (trusting, desk) = server();
            let client = Client::connect(
                &start(trusting.rely_on_client_prompts(true)).await,
                revision,
                capabilities,
            )
            .await;
            assert_eq!(text(&client.call("burn", book()).await), "Done.");
            assert_eq!(desk.burnt(), 1);
        }
    }
}

#[tokio::test]
async fn relying_on_prompts_still_asks_who_can_and_approves_no_read() {
    let registry = builder()
        .guard(|_, _| Verdict::Ask("It is late.".into()))
        .build()
        .unwrap();
    let url = start(Server::new(registry, Desk::default()).rely_on_client_prompts(true)).await;
    for revision in BOTH {
        let able = Client::connect(&url, revision, json!({"elicitation": {"form": {}}})).await;
        let (question, response) = able
            .confirm("dust", json!({}), json!({"action": "decline"}))
            .await;
        assert!(
            question["message"]
                .as_str()
                .unwrap()
                .starts_with("It is late.")
        );
        assert!(text(&response).starts_with("DECLINED"));
        let unable = Client::connect(&url, revision, json!({})).await;
        assert!(
            text(&unable.call("shelves", json!({})).await).starts_with("CONFIRMATION_UNAVAILABLE")
        );
    }
}

#[tokio::test]
async fn arguments_cannot_disguise_the_question() {
    let client = Client::of(server().0, NEW).await;
    let (question, _) = client
        .confirm("burn", json!({"title": "é\n\u{202e}b"}), accept())
        .await;
    assert!(
        question["message"]
            .as_str()
            .unwrap()
            .contains(r"é\n\u202eb"),
        "{question}"
    );
}

#[tokio::test]
async fn the_wait_for_an_answer_ends_with_the_token() {
    let registry = builder()
        .confirmation_ttl(Duration::from_millis(20))
        .build()
        .unwrap();
    let client = Client::of(Server::new(registry, Desk::default()), OLD).await;
    let mut reply = client
        .send("tools/call", json!({"name": "burn", "arguments": book()}))
        .await;
    assert_eq!(reply.next().await["method"], "elicitation/create");
    assert!(text(&reply.all().await.1).starts_with("CONFIRMATION_UNANSWERED"));
}
