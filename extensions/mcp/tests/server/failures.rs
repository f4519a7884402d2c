use serde_json::json;

use crate::client::{BOTH, Client, text};
use crate::library::server;

#[tokio::test]
async fn an_unknown_tool_is_a_protocol_error_with_suggestions() {
    for revision in BOTH {
        let error = Client::of(server().0, revision)
            .await
            .call("shelve", json!({}))
            .await["error"]
            .take();
        assert_eq!(error["code"], -32602);
        assert!(
            error["message"]
                .as_str()
                .unwrap()
                .contains(r#"Did you mean "shelves"?"#),
            "{error}"
        );
        assert_eq!(error["data"]["did_you_mean"], json!(["shelves"]));
    }
}

#[tokio::test]
async fn bad_arguments_and_failures_are_results_that_leak_nothing() {
    for revision in BOTH {
        let client = Client::of(server().0, revision).await;
        for (dice, words) in [
            (json!("lots"), "- dice: \"lots\" is not"),
            (json!(0), "UNKNOWN"),
        ] {
            let response = client.call("roll", json!({"dice": dice})).await;
            assert_eq!(response["result"]["isError"], true);
            assert!(text(&response).contains(words), "{response}");
            assert!(!response.to_string().contains("secret"));
            assert_eq!(response["result"].get("structuredContent"), None);
        }
    }
}

#[tokio::test]
async fn arguments_may_be_left_out_and_slips_are_repaired() {
    for revision in BOTH {
        let client = Client::of(server().0, revision).await;
        assert_eq!(
            client
                .request("tools/call", json!({"name": "shelves"}))
                .await["result"]["isError"],
            false
        );
        assert_eq!(text(&client.call("roll", json!({"dice": "2"})).await), "8");
    }
}

#[tokio::test]
async fn malformed_requests_get_the_protocols_codes() {
    for revision in BOTH {
        let client = Client::of(server().0, revision).await;
        assert_eq!(
            client.call("roll", json!([2])).await["error"]["code"],
            -32602
        );
        assert_eq!(
            client.request("tools/list", json!({"cursor": "2"})).await["error"]["code"],
            -32602
        );
        assert_eq!(
            client.request("tools/burn", json!({})).await["error"]["code"],
            -32601
        );
    }
}
