//! Our own server over HTTP, which speaks revision 2026-07-28.

use std::sync::Arc;

use serde_json::{Value, json};
use tokio::sync::Notify;
use tool_mcp::{Answer, Client, Server};
use tool_runtime::{CallInfo, Declaration, Progress, Registry, Tool, tool, tools};

use crate::support::{accept, call, ending, registry, watch};

#[derive(Clone, Default)]
struct Desk(Arc<Notify>);

/// Double a number.
#[tool(read_only)]
fn double(
    /// The number.
    number: u8,
) -> u16 {
    u16::from(number) * 2
}

/// Burn the books.
#[tool(destructive, confirm)]
fn burn() -> &'static str {
    "Burnt."
}

/// Wait until cancelled.
#[tool(read_only)]
async fn wait(#[context] desk: &Desk, #[call] call: &CallInfo) {
    let (desk, watched) = (desk.clone(), call.clone());
    tokio::spawn(async move {
        watched.cancelled().await;
        desk.0.notify_one();
    });
    call.report(Progress::new(1));
    std::future::pending().await
}

async fn serve() -> (String, Desk) {
    let schema = json!({"type": "object", "properties": {"region": {"type": "string", "x-mcp-header": "Region"}}});
    let routed = Tool::dynamic(
        Declaration::new("routed", "Repeat a region.", schema),
        |_: Desk, arguments: Value| async move { Ok(arguments["region"].clone()) },
    );
    let tools = Registry::builder()
        .tools(tools![double, burn, wait])
        .tools(routed)
        .single_user();
    let desk = Desk::default();
    let listening = Server::new(tools.build().unwrap(), desk.clone())
        .bind(0)
        .await
        .unwrap();
    let url = listening.url().to_owned();
    tokio::spawn(listening.serve());
    (url, desk)
}

#[tokio::test]
async fn a_remote_tool_is_checked_repaired_and_routed() {
    let client = Client::connect(serve().await.0).await.unwrap();
    assert_eq!(client.protocol_version(), "2026-07-28");
    let tools = registry(&client).await;
    assert_eq!(
        call(&tools, "double", json!({"number": "21"})).await.text(),
        "42"
    );
    assert_eq!(
        ending(&call(&tools, "double", json!({"number": 300})).await),
        "invalid_arguments"
    );
    for region in ["eu", " Zürich\r\nX: 1"] {
        assert_eq!(
            call(&tools, "routed", json!({"region": region}))
                .await
                .text(),
            region
        );
    }
}

#[tokio::test]
async fn progress_comes_out_and_cancellation_goes_in() {
    let (url, desk) = serve().await;
    let tools = registry(&Client::connect(url).await.unwrap()).await;
    let (outcome, reports) = watch(&tools, "wait", json!({}), true).await;
    assert_eq!((ending(&outcome), reports), ("cancelled", vec![1.0]));
    let cancelled = tokio::time::timeout(std::time::Duration::from_secs(60), desk.0.notified());
    cancelled.await.unwrap();
}

#[tokio::test]
async fn only_the_handlers_yes_approves() {
    let url = serve().await.0;
    for (answer, expected) in [
        (Some(accept(json!({"approve": true}))), "ok"),
        (Some(Answer::Decline), "tool_error"),
        (None, "tool_error"),
    ] {
        let mut client = Client::builder();
        if let Some(answer) = answer {
            client = client.on_question(move |question| {
                assert_eq!(question.tool(), Some("burn"));
                std::future::ready(answer.clone())
            });
        }
        let tools = registry(&client.connect(&url).await.unwrap()).await;
        let outcome = call(&tools, "burn", json!({})).await;
        assert_eq!(ending(&outcome), expected, "{}", outcome.text());
    }
}
