//! What the model reads.

use rig_core::tool::ToolErrorKind;
use serde_json::json;
use tool_rig::Bridge;

use crate::harness::{after, results};
use crate::tools::{Log, registry};

fn bridge() -> Bridge<Log> {
    Bridge::new(registry(), Log::default())
}

#[tokio::test]
async fn schemas_and_descriptions_arrive_as_declared() {
    let request = after(&bridge(), &[("restock", "{}")]).await;
    for (index, declaration) in registry().declarations().iter().enumerate() {
        let sent = &request["tools"][index]["function"];
        assert_eq!(sent["description"], declaration.description());
        assert_eq!(&sent["parameters"], declaration.input_schema());
    }
}

#[tokio::test]
async fn refusals_arrive_whole_and_their_causes_do_not() {
    for call @ (name, arguments) in [
        ("restock", r#"{"units": 500, "unit": 1}"#),
        ("restock", r#"{"units": 5"#),
        ("restock", r#"{"units": 5}{"units": 6}"#),
        ("restock", "[1]"),
        ("stock.count", r#"{"product": "ketle"}"#),
        ("stock.count", r#"{"product": "broken"}"#),
    ] {
        let direct = registry().call(&Log::default(), name, arguments).await;
        assert!(direct.is_error());
        let request = after(&bridge(), &[call]).await;
        assert_eq!(results(&request), [direct.text()], "{arguments}");
        assert!(!request.to_string().contains("hunter2"));
    }
}

#[tokio::test]
async fn json_that_rig_cannot_parse_is_not_repaired_and_runs_nothing() {
    let log = Log::default();
    let bridge = Bridge::new(registry(), log.clone());
    let request = after(&bridge, &[("restock", r#"{"units": 5,}"#)]).await;
    assert!(results(&request)[0].contains("JSON"), "{request}");
    assert!(log.entries().is_empty());
}

#[tokio::test]
async fn rig_sees_a_failures_kind_and_code() {
    let failure = bridge().tools()[1].execute(json!({"units": 0})).await;
    let failure = failure.unwrap_err();
    assert_eq!(failure.kind(), ToolErrorKind::InvalidArgs);
    assert_eq!(failure.code(), Some("invalid_arguments"));
    assert_eq!(failure.retryable(), Some(false));
}

#[tokio::test]
async fn images_and_resources_arrive() {
    let request = after(&bridge(), &[("photo", "{}")]).await.to_string();
    for part in [
        "The shelf.",
        "data:image/png;base64,cG5n",
        "[image: image/tiff, a type that cannot be shown]",
        r"[resource: shelf:1]\nTop row.",
    ] {
        assert!(request.contains(part), "{part} is not in {request}");
    }
}
