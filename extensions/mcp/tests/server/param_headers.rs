use serde_json::{Value, json};
use tool_mcp::Server;
use tool_runtime::{Declaration, Registry, Tool, tool, tools};

use crate::client::{Client, NEW, OLD, text};

fn registry() -> Registry {
    let schema = json!({"type": "object", "additionalProperties": false, "properties": {
        "region": {"type": "string", "x-mcp-header": "Region"},
        "floor": {"type": "integer", "x-mcp-header": "Floor"},
        "wing": {"type": "string", "enum": ["east"], "x-mcp-header": "Wing"},
        "loan": {"type": "object", "properties": {"urgent": {"type": "boolean", "x-mcp-header": "Urgent"}}},
    }});
    let declaration = Declaration::new("fetch", "Fetch a book.", schema);
    let fetch = Tool::dynamic(declaration, |(), _| async { Ok(json!("Ran.")) });
    Registry::builder()
        .tools(fetch)
        .tools(tools![shelve])
        .build()
        .unwrap()
}

#[derive(serde::Deserialize, schemars::JsonSchema)]
struct Place {
    /// The floor.
    #[serde(default)]
    #[schemars(extend("x-mcp-header" = "Floor"))]
    floor: u8,
}

/// Shelve a book.
#[tool(writes)]
fn shelve(#[arg(flatten)] place: Place) -> String {
    format!("Floor {}.", place.floor)
}

/// Whether the call runs. If it does not, it must be for its headers.
async fn runs(
    client: &mut Client,
    tool: &str,
    arguments: &Value,
    header: Option<(&'static str, &str)>,
) -> bool {
    client.headers = Vec::from_iter(header.map(|(name, value)| (name, value.into())));
    let mut reply = client
        .send("tools/call", json!({"name": tool, "arguments": arguments}))
        .await;
    let response = reply.next().await;
    let ran = response["result"]["isError"] == false;
    if !ran {
        assert_eq!(reply.response.status(), 400, "{response}");
        assert_eq!(response["error"]["code"], -32020);
    }
    ran
}

#[tokio::test]
async fn a_header_must_repeat_its_argument() {
    let [region, floor, urgent] = ["mcp-param-region", "mcp-param-floor", "mcp-param-urgent"];
    let cases = [
        (json!({}), None, true),
        (json!({"region": null}), None, true),
        (json!({}), Some(("mcp-param-other", "a")), true),
        (json!({"region": "eu"}), Some((region, "eu")), true),
        (json!({"region": "eu"}), Some((region, "us")), false),
        (json!({"region": "eu"}), Some((region, "EU")), false),
        (json!({"region": "eu"}), None, false),
        (json!({}), Some((region, "eu")), false),
        (
            json!({"region": "é"}),
            Some((region, "=?base64?w6k=?=")),
            true,
        ),
        (
            json!({"region": "é"}),
            Some((region, "=?base64?w6k?=")),
            false,
        ),
        (json!({"floor": 2}), Some((floor, "2.0")), true),
        (json!({"floor": 2}), Some((floor, "2.5")), false),
        (
            json!({"loan": {"urgent": true}}),
            Some((urgent, "true")),
            true,
        ),
        (
            json!({"loan": {"urgent": true}}),
            Some((urgent, "false")),
            false,
        ),
    ];
    let mut client = Client::of(Server::new(registry(), ()), NEW).await;
    for (arguments, header, expected) in cases {
        assert_eq!(
            runs(&mut client, "fetch", &arguments, header).await,
            expected,
            "{arguments} {header:?}"
        );
    }
}

#[tokio::test]
async fn a_repair_cannot_slip_a_value_past_its_header() {
    let encoded = json!(r#"{"region": "eu"}"#);
    let cases = [
        ("fetch", encoded.clone(), None, false),
        ("fetch", encoded, Some(("mcp-param-region", "eu")), true),
        ("fetch", json!({"Region": "eu"}), None, false),
        ("fetch", json!({"arguments": {"region": "eu"}}), None, false),
        (
            "fetch",
            json!({"wing": "East"}),
            Some(("mcp-param-wing", "East")),
            false,
        ),
        (
            "fetch",
            json!({"floor": "2"}),
            Some(("mcp-param-floor", "2")),
            true,
        ),
        ("shelve", json!({}), None, true),
        ("shelve", json!({"floor": 2}), None, false),
    ];
    let mut client = Client::of(Server::new(registry(), ()), NEW).await;
    for (tool, arguments, header, expected) in cases {
        assert_eq!(
            runs(&mut client, tool, &arguments, header).await,
            expected,
            "{arguments} {header:?}"
        );
    }
}

#[tokio::test]
async fn older_clients_send_none_and_a_hidden_tool_stays_hidden() {
    let old = Client::of(Server::new(registry(), ()), OLD).await;
    assert_eq!(
        text(&old.call("shelve", json!({"floor": 2})).await),
        "Floor 2."
    );
    let hiding = Server::per_request(
        registry(),
        |all, _| async move { Ok((all.read_only(), ())) },
    );
    let response = Client::of(hiding, NEW)
        .await
        .call("shelve", json!({"floor": 2}))
        .await;
    assert_eq!(response["error"]["code"], -32602);
}
