//! Tool names in prose, where an API refuses the declared ones.

use serde_json::json;
use tool_providers::{Format, Wire};
use tool_runtime::Declaration;

use crate::support::sent;

fn tool(name: &str, description: &str) -> Declaration {
    Declaration::new(name, description, json!({"type": "object"}))
}

#[test]
fn ten_thousand_dotted_names_are_rewritten_where_they_are_whole() {
    let text = |n, dot| format!("See shop{dot}get{}, not shop.get{n}.old.", 9_999 - n);
    let tools: Vec<_> = (0..10_000)
        .map(|n| tool(&format!("shop.get{n}"), &text(n, '.')))
        .collect();
    let wire = Wire::new(Format::Anthropic, &tools).unwrap();
    assert_eq!(sent(&wire).len(), 10_000);
    for (n, tool) in sent(&wire).into_iter().enumerate() {
        assert_eq!(tool["name"], format!("shop_get{n}"));
        assert_eq!(tool["description"], text(n, '_'));
    }
}

#[test]
fn the_longer_of_two_names_that_start_alike_is_rewritten() {
    let tools = [
        tool("git/log", "See git/log/all, or git/log."),
        tool("git/log/all", "All."),
    ];
    let wire = Wire::new(Format::Anthropic, &tools).unwrap();
    assert_eq!(
        sent(&wire)[0]["description"],
        "See git_log_all, or git_log."
    );
}
