//! Tools and parameters under other names, and a build that has several mistakes.

use pollster::block_on;
use serde_json::json;
use tool_runtime::{Registry, RepairKind, ToolError, Tools, tool, tools};

/// Find an order. To stop one, use [`cancel`].
#[tool(read_only)]
fn find(
    /// The order's number.
    #[arg(alias = "id", alias = "number")]
    order_id: u32,
) -> Result<u32, ToolError> {
    match order_id {
        0 => Err(ToolError::conflict("It is a draft.").with_use_instead("cancel")),
        _ => Ok(order_id),
    }
}

/// Cancel the draft.
#[tool(writes)]
fn cancel() {}

fn description_and_pointer(tools: Tools, name: &str) -> (String, Option<String>) {
    let registry = Registry::new(tools).unwrap();
    let outcome = block_on(registry.call(&(), name, r#"{"order_id": 0}"#));
    let description = registry.declaration(name).unwrap().description();
    (
        description.into(),
        outcome.error().unwrap().use_instead().map(Into::into),
    )
}

#[test]
fn links_and_use_instead_follow_a_renamed_tool() {
    let tools = tools![find, cancel]
        .prefix("a_")
        .rename("a_cancel", "stop")
        .prefix("b_");
    assert_eq!(
        description_and_pointer(tools, "b_a_find"),
        (
            "Find an order. To stop one, use b_stop.".into(),
            Some("b_stop".into())
        )
    );
    let swapped = tools![find, cancel]
        .rename("cancel", "stop")
        .rename("find", "cancel");
    assert_eq!(
        description_and_pointer(swapped, "cancel").1.unwrap(),
        "stop"
    );
}

#[test]
fn a_tool_that_is_not_retained_is_neither_called_nor_pointed_to() {
    let tools = || tools![cancel, find].retain(|name| name != "cancel");
    assert_eq!(description_and_pointer(tools(), "find").1, None);
    assert_eq!(Registry::new(tools()).unwrap().declarations().len(), 1);
}

#[test]
fn an_alias_is_a_repair_and_is_not_in_the_schema() {
    let registry = Registry::new(tools![find]).unwrap();
    let declaration = registry.declaration("find").unwrap();
    assert!(!declaration.input_schema().to_string().contains("\"id\""));
    assert_eq!(
        declaration.meta("tool-runtime/aliases"),
        Some(&json!({"id": "order_id", "number": "order_id"}))
    );

    let outcome = block_on(registry.call(&(), "find", r#"{"id": "7"}"#));
    assert_eq!(
        (outcome.text(), outcome.repairs()[0].kind()),
        ("7", RepairKind::Alias)
    );
    for twice in [r#"{"id": 1, "order_id": 2}"#, r#"{"id": 1, "number": 2}"#] {
        let refusal = registry.check("find", twice).unwrap_err().to_string();
        assert!(refusal.contains(r#"repeats "order_id""#), "{refusal}");
    }
}

#[test]
fn a_build_reports_all_of_its_mistakes_together() {
    /// Weigh a parcel.
    #[tool(read_only)]
    fn weigh(
        /// Which.
        #[arg(range = 1..=2)]
        parcels: Vec<u8>,
        /// How.
        #[arg(length = 1)]
        exactly: std::num::NonZeroU8,
    ) -> bool {
        parcels.contains(&exactly.get())
    }
    let tools = tools![weigh, find, cancel]
        .rename("cancel", "find")
        .rename("lose", "x");
    let error = Registry::<()>::builder()
        .tools(tools)
        .max_concurrency(0)
        .build()
        .unwrap_err();
    let expected = [
        (None, "`max_concurrency`"),
        (Some("lose"), "`rename` names it"),
        (Some("find"), "two tools have this name"),
        (Some("weigh"), "parameter `parcels`"),
        (Some("weigh"), "parameter `exactly`"),
    ];
    assert_eq!(error.to_string().lines().count(), expected.len(), "{error}");
    for (mistake, (tool, words)) in error.mistakes().iter().zip(expected) {
        assert!(
            mistake.tool() == tool && mistake.to_string().contains(words),
            "{error}"
        );
    }
}
