//! Every kind of message that the server sends, against its own definition in MCP's schema.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};
use tool_mcp::Server;
use tool_runtime::{Declaration, Registry, Tool};

use crate::client::{BOTH, Client, NEW, OLD, accept};
use crate::library::server;

struct Judge {
    schema: Value,
    compiled: BTreeMap<&'static str, jsonschema::Validator>,
}

impl Judge {
    fn of(revision: &str) -> Self {
        let path = tool_tests::data(&format!("mcp-schema/{revision}.json"));
        let schema = serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap();
        Self {
            schema,
            compiled: BTreeMap::new(),
        }
    }

    fn fits(&mut self, definition: &'static str, value: &Value) -> bool {
        let compile = || {
            self.schema["$ref"] = format!("#/$defs/{definition}").into();
            jsonschema::validator_for(&self.schema).unwrap()
        };
        self.compiled
            .entry(definition)
            .or_insert_with(compile)
            .is_valid(value)
    }

    /// The broad definitions take nearly anything, so each part is held to its own.
    fn check(&mut self, method: &str, message: &Value) {
        let result = |definition| {
            vec![
                ("JSONRPCResultResponse", message),
                (definition, &message["result"]),
            ]
        };
        let parts = match (message["method"].as_str(), method) {
            (Some("elicitation/create"), _) => vec![("ElicitRequest", message)],
            (Some("notifications/progress"), _) => vec![("ProgressNotification", message)],
            _ if message.get("error").is_some() => vec![("JSONRPCErrorResponse", message)],
            _ if message["result"]["resultType"] == "input_required" => {
                result("InputRequiredResult")
            }
            (None, "initialize") => result("InitializeResult"),
            (None, "server/discover") => result("DiscoverResult"),
            (None, "tools/list") => result("ListToolsResult"),
            (None, "tools/call") => result("CallToolResult"),
            _ => panic!("no definition for {message}"),
        };
        for (definition, part) in parts {
            assert!(self.fits(definition, part), "not a {definition}: {part}");
        }
    }
}

#[tokio::test]
#[ignore = "needs the test data"]
async fn with_data_every_message_fits_its_definition() {
    for (revision, own) in [
        (OLD, ["InitializeResult", "ElicitRequest"]),
        (NEW, ["DiscoverResult", "InputRequiredResult"]),
    ] {
        let client = Client::of(server().0, revision).await;
        if revision == NEW {
            client.request("server/discover", json!({})).await;
        }
        for tool in client
            .tools()
            .await
            .iter()
            .filter(|tool| tool["name"] != "wait")
        {
            let call = json!({"name": tool["name"], "_meta": {"progressToken": 1}});
            client.send("tools/call", call).await.all().await;
        }
        client.call("shelve", json!({})).await;
        client.call("roll", json!([])).await;
        for answer in [json!({"action": "decline"}), accept()] {
            client
                .confirm("burn", json!({"title": "Odes"}), answer)
                .await;
        }

        let mut judge = Judge::of(revision);
        for (method, message) in client.received.into_inner().unwrap() {
            judge.check(&method, &message);
        }
        let common = [
            "JSONRPCResultResponse",
            "JSONRPCErrorResponse",
            "ListToolsResult",
            "CallToolResult",
            "ProgressNotification",
        ];
        assert_eq!(
            judge.compiled.into_keys().collect::<BTreeSet<_>>(),
            common.into_iter().chain(own).collect()
        );
    }
}

#[tokio::test]
#[ignore = "needs the test data"]
async fn with_data_awkward_declarations_are_listed_validly() {
    let odd = json!({
        "name": "odd", "inputSchema": {"type": "object", "properties": {"any": true}}, "outputSchema": true,
        "annotations": {"readOnlyHint": "yes"}, "icons": [5],
    });
    let declaration: Declaration = serde_json::from_value(odd).unwrap();
    let registry =
        Registry::new(Tool::dynamic(declaration, |(), value| async { Ok(value) })).unwrap();
    for revision in BOTH {
        let client = Client::of(Server::new(registry.clone(), ()), revision).await;
        assert!(Judge::of(revision).fits("Tool", &client.tool("odd").await));
    }
}

#[tokio::test]
#[ignore = "needs the test data"]
async fn with_data_each_revisions_schema_refuses_the_others_messages() {
    let (old, new) = (
        Client::of(server().0, OLD).await,
        Client::of(server().0, NEW).await,
    );
    assert!(!Judge::of(OLD).fits("Tool", &new.tool("shelves").await));
    assert!(!Judge::of(OLD).fits(
        "CallToolResult",
        &new.call("shelves", json!({})).await["result"]
    ));
    assert!(!Judge::of(NEW).fits(
        "CallToolResult",
        &old.call("shelves", json!({})).await["result"]
    ));
}
