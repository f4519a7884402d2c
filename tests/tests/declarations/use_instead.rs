//! A derived mapping in the declaration, and the tools that errors point to.

use serde_json::json;
use tool_runtime::{Registry, ToolError, Tools, tool, tools};
use tool_tests::reviewed;

use crate::support::call;

#[derive(Debug, thiserror::Error, ToolError)]
enum OrderError {
    #[error("No order is numbered {0}.")]
    #[tool_error(not_found, hint = "Check {0}.", use_instead = "search")]
    Missing(u8),
    #[error("It has left.")]
    #[tool_error(conflict, code = "already_shipped")]
    Shipped,
    #[error("The warehouse is silent.")]
    #[tool_error(timeout)]
    Silent,
}

/// Cancel an order.
#[tool(destructive)]
fn cancel(
    /// Its number.
    order: u8,
) -> Result<(), OrderError> {
    Err(match order {
        1 => OrderError::Shipped,
        2 => OrderError::Silent,
        _ => OrderError::Missing(order),
    })
}

/// Search the orders.
#[tool(read_only)]
fn search() {}

fn shop() -> Tools {
    tools![cancel, search]
}

fn target(registry: &Registry, tool: &str) -> Option<String> {
    let outcome = call(registry, tool, json!({"order": 9}));
    let target = outcome.error().unwrap().use_instead();
    assert_eq!(outcome.text().contains("instead"), target.is_some());
    target.map(str::to_owned)
}

#[test]
fn the_mapping_is_in_the_declaration() {
    let registry = reviewed("use_instead", shop().prefix("a_"));
    let expected = json!([
        {"code": "not_found", "retryable": false, "hint": "Check {0}.", "useInstead": "a_search"},
        {"code": "already_shipped", "kind": "conflict", "retryable": false},
        {"code": "timeout", "retryable": false},
    ]);
    let declared = registry.declarations()[0].meta("tool-runtime/errors");
    assert_eq!(declared, Some(&expected));
}

#[test]
fn the_tool_in_the_same_set_comes_first() {
    let builder = Registry::builder().tools(tools![search]);
    let registry = builder.tools(shop().prefix("a_")).build().unwrap();
    assert_eq!(target(&registry, "a_cancel").unwrap(), "a_search");
}

#[test]
fn a_tool_in_another_set_is_found() {
    let builder = Registry::builder().tools(tools![cancel]);
    let registry = builder.tools(tools![search].prefix("b_")).build().unwrap();
    assert_eq!(target(&registry, "cancel").unwrap(), "b_search");
}

#[test]
fn a_tools_name_beats_another_tools_function_name_under_any_prefix() {
    mod old {
        /// Search the archive.
        #[tool_runtime::tool(name = "search_archive")]
        pub(super) fn search() {}
    }
    for prefix in ["", "a_"] {
        let registry = Registry::new(tools![cancel, search, old::search].prefix(prefix)).unwrap();
        let found = target(&registry, &format!("{prefix}cancel"));
        assert_eq!(found, Some(format!("{prefix}search")));
    }
}

#[test]
fn an_absent_tool_is_dropped_and_noted_for_review() {
    let registry = Registry::new(tools![cancel]).unwrap();
    assert_eq!(target(&registry, "cancel"), None);
    let declared = registry.declarations()[0].meta("tool-runtime/errors");
    assert_eq!(declared.unwrap()[0]["absentUseInstead"], "search");
}

#[test]
fn a_tool_out_of_view_is_dropped() {
    let registry = Registry::new(shop()).unwrap();
    let view = registry.view(|declaration| declaration.name() == "cancel");
    assert_eq!(target(&view, "cancel"), None);
}
