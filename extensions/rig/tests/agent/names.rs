//! Names that an API would refuse, and names that a model makes up.

use serde_json::{Value, json};
use tool_rig::Bridge;
use tool_runtime::{Declaration, Registry, Tool, ToolError, Tools};

use crate::harness::{after, results};
use crate::tools::{Log, registry};

#[tokio::test]
async fn names_that_differ_only_by_a_dot_each_reach_their_own_tool() {
    let long = "x".repeat(62);
    let names = [
        "a.b",
        "a_b",
        "a_b_2",
        &format!("{long}.y"),
        &format!("{long}_y"),
    ];
    let tools = names.map(|name| {
        let own = json!(name);
        let declaration = Declaration::new(name, "Says its name.", json!({"type": "object"}));
        Tool::dynamic(declaration, move |(): (), _: Value| {
            std::future::ready(Ok::<_, ToolError>(own.clone()))
        })
    });
    let bridge = Bridge::new(Registry::new(Tools::from_iter(tools)).unwrap(), ());
    let offered = ["a_b_3", "a_b", "a_b_2", &format!("{long}_2"), names[4]];
    let request = after(&bridge, &offered.map(|name| (name, "{}"))).await;
    assert_eq!(results(&request), names);
    for (index, name) in offered.iter().enumerate() {
        assert_eq!(request["tools"][index]["function"]["name"], *name);
    }
}

#[tokio::test]
async fn the_registered_name_works_too() {
    let bridge = Bridge::new(registry(), Log::default());
    let request = after(&bridge, &[("stock.count", r#"{"product": "kettle"}"#)]).await;
    assert_eq!(results(&request), ["37 in stock"]);
    assert!(!request.to_string().contains("stock.count"));
}

#[tokio::test]
async fn an_unknown_or_hidden_tool_gets_the_registrys_answer_and_runs_nothing() {
    for (view, name) in [(registry(), "restok"), (registry().read_only(), "restock")] {
        let log = Log::default();
        let request = after(&Bridge::new(view.clone(), log.clone()), &[(name, "{}")]).await;
        assert_eq!(
            results(&request),
            [view.call(&log, name, "{}").await.text()]
        );
        assert!(log.entries().is_empty());
    }
}
