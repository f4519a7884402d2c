use serde_json::{Value, json};
use tool_review::lint::{self, Lint};
use tool_runtime::{Declaration, Effect};

pub(crate) const GOOD: &str = "Search a customer's orders. Use it when the user asks about a purchase. \
    Returns at most 20, newest first; an empty list when there are none.";

/// A declaration with no hints, whose parameters are all optional.
pub(crate) fn bare(name: &str, description: &str, properties: Value) -> Declaration {
    Declaration::new(
        name,
        description,
        json!({"type": "object", "properties": properties}),
    )
}

pub(crate) fn reader(name: &str, description: &str) -> Declaration {
    bare(name, description, json!({})).with_effect(Effect::ReadOnly)
}

pub(crate) fn named(name: &str) -> Declaration {
    reader(name, GOOD)
}

pub(crate) fn taking(properties: Value) -> Declaration {
    bare("search_orders", GOOD, properties).with_effect(Effect::ReadOnly)
}

pub(crate) fn typed(kind: &str, name: &str, description: &str) -> Declaration {
    taking(json!({name: {"type": kind, "description": description}}))
}

pub(crate) fn fired(tools: &[Declaration]) -> Vec<String> {
    Lint::new()
        .check(tools)
        .iter()
        .map(|it| it.rule().to_owned())
        .collect()
}

/// The rule fires with these words in its message, and each way of allowing it silences it.
#[track_caller]
pub(crate) fn fires(rule: &str, tools: &[Declaration], words: &str) {
    let findings = Lint::new().check(tools);
    let found = findings
        .iter()
        .find(|it| it.rule() == rule && it.message().contains(words));
    let found = found.unwrap_or_else(|| panic!("no {rule} with {words:?} in {findings:#?}"));
    assert!(!found.fix().is_empty());

    let allowed = match found.tool() {
        Some(tool) => Lint::new().allow_for(rule, tool),
        None => Lint::new().allow(rule),
    };
    assert!(!allowed.unwrap().check(tools).contains(found));
    let mut marked = tools.to_vec();
    for tool in &mut marked {
        tool.set_meta("tool-runtime/allow", json!([rule]));
    }
    quiet(rule, &marked);
}

#[track_caller]
pub(crate) fn quiet(rule: &str, tools: &[Declaration]) {
    assert!(lint::rules().iter().any(|it| it.id() == rule));
    let findings = Lint::new().check(tools);
    assert!(findings.iter().all(|it| it.rule() != rule), "{findings:#?}");
}
