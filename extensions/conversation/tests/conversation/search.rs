use serde_json::json;
use tool_conversation::{Conversation, Policy};
use tool_runtime::{Declaration, Effect, Registry};

use crate::{call, names, registry, search};

fn office() -> (Policy, Registry) {
    let tool = |name, description, effect, properties| {
        Declaration::new(
            name,
            description,
            json!({"type": "object", "properties": properties}),
        )
        .with_effect(effect)
    };
    let tools = registry([
        tool("get_time", "Tell the time.", Effect::ReadOnly, json!({})),
        tool(
            "billing.listInvoices",
            "Show bills. The newest come first.",
            Effect::ReadOnly,
            json!({}),
        ),
        tool(
            "billing.void",
            "Strike out an invoice.",
            Effect::Destructive,
            json!({}),
        ),
        tool(
            "ship",
            "Send a box.",
            Effect::Writes,
            json!({"postcode": {"type": "string", "description": "Where the recipient lives."}}),
        ),
        tool(
            "brew",
            "Make a drink.",
            Effect::Writes,
            json!({"kinds": {"items": {"enum": ["espresso"]}}}),
        ),
        tool(
            "tenki",
            "明日の天気予報を返します。",
            Effect::ReadOnly,
            json!({}),
        ),
    ]);
    let policy = Policy::new().defer(&tools, "billing, shipping and drinks", |tool| {
        tool.name() != "get_time"
    });
    (policy.unwrap(), tools)
}

#[test]
fn finds_are_declared_after_what_was_there_and_only_once() {
    let (policy, tools) = office();
    let mut conversation = Conversation::new(&policy, &tools);
    assert_eq!(names(&conversation), ["get_time", "search_tools"]);
    insta::assert_snapshot!(
        "search_tools",
        serde_json::to_string_pretty(&conversation.declarations()[1]).unwrap()
    );

    for _ in 0..2 {
        let outcome = call(
            &mut conversation,
            "search_tools",
            json!({"query": "list invoices", "limit": "1"}),
        );
        assert_eq!(
            outcome.text(),
            r#"[{"name":"billing.listInvoices","summary":"Show bills."}]"#
        );
    }
    assert_eq!(call(&mut conversation, "brew", json!({})).text(), "done");
    assert_eq!(
        names(&conversation),
        ["get_time", "search_tools", "billing.listInvoices", "brew"]
    );
    let restored = Conversation::restore(&policy, &tools, conversation.state().clone());
    assert_eq!(restored.declarations(), conversation.declarations());
    assert_eq!(names(&Conversation::new(&policy, &tools)).len(), 2);
}

#[test]
fn names_descriptions_parameters_and_enum_values_are_searched() {
    let (policy, tools) = office();
    let mut conversation = Conversation::new(&policy, &tools);
    let cases = [
        ("listing", "billing.listInvoices"),
        ("drinks", "brew"),
        ("postcode", "ship"),
        ("recipients", "ship"),
        ("espresso", "brew"),
        ("expresso", "brew"),
        ("billing.void", "billing.void"),
        ("天気", "tenki"),
    ];
    for (query, best) in cases {
        assert_eq!(search(&mut conversation, query)[0], best, "{query}");
    }
    for query in ["zzz", "the", "…"] {
        assert!(
            call(&mut conversation, "search_tools", json!({"query": query}))
                .text()
                .starts_with("[]\nNo tool matches.")
        );
    }
}

#[test]
fn search_and_saved_state_respect_the_view() {
    let (policy, tools) = office();
    let mut wide = Conversation::new(&policy, &tools);
    assert!(search(&mut wide, "billing.void").contains(&"billing.void".into()));

    let mut narrow = Conversation::restore(&policy, &tools.read_only(), wide.state().clone());
    assert_eq!(
        search(&mut narrow, "billing.void"),
        ["billing.listInvoices"]
    );
    assert_eq!(
        call(&mut narrow, "billing.void", json!({}))
            .error()
            .unwrap()
            .code(),
        "unknown_tool"
    );
    assert_eq!(
        names(&narrow),
        ["get_time", "search_tools", "billing.listInvoices"]
    );

    let nothing_to_find = tools.view(|tool| tool.name() == "get_time");
    assert_eq!(
        names(&Conversation::new(&policy, &nothing_to_find)),
        ["get_time"]
    );
}

#[test]
fn a_registry_with_its_own_search_tools_is_refused() {
    let tools = registry([Declaration::new(
        "search_tools",
        "Mine.",
        json!({"type": "object"}),
    )]);
    assert!(
        Policy::new()
            .defer(&tools, "", |_| true)
            .unwrap_err()
            .to_string()
            .contains("rename it")
    );
}

#[test]
fn a_wrong_name_declares_the_near_ones_and_points_to_the_search() {
    let (policy, tools) = office();
    let mut conversation = Conversation::new(&policy, &tools);
    assert_eq!(
        call(&mut conversation, "search_tool", json!({})).text(),
        "UNKNOWN_TOOL: There is no tool named \"search_tool\".\n\
         Call one of your tools by its exact name, or find more with search_tools."
    );
    call(&mut conversation, "billing_void", json!({}));
    assert_eq!(names(&conversation)[2], "billing.void");
}
