//! Allowing rules, the assertion, and what a finding shows.

use serde_json::json;
use tool_review::lint::{self, Level, Lint};
use tool_runtime::{Registry, tool, tools};

use crate::support::{fired, named, reader};

#[test]
fn a_rule_allowed_for_one_tool_still_fires_for_another() {
    let lint = Lint::new().allow_for("generic_name", "search").unwrap();
    let findings = lint.check(&[named("search"), named("get_data")]);
    let generic = findings.iter().filter(|it| it.rule() == "generic_name");
    assert_eq!(
        generic.map(|it| it.tool()).collect::<Vec<_>>(),
        [Some("get_data")]
    );
}

#[test]
fn an_unknown_rule_is_refused_with_the_nearest() {
    let error = Lint::new().allow("no_limits").unwrap_err();
    assert_eq!(
        error.to_string(),
        r#"there is no rule "no_limits"; did you mean "no_limit"?"#
    );
}

#[test]
fn the_macro_allows_only_the_rules_that_it_names() {
    /// Search.
    #[tool(read_only, allow(generic_name, no_limit, no_returns, missing_docs))]
    fn search(words: String) -> String {
        words
    }
    let registry = Registry::<()>::new(tools![search]).unwrap();
    assert_eq!(
        fired(registry.declarations()),
        ["thin_description", "no_when_to_use", "no_empty_case"]
    );
}

#[test]
fn the_macro_and_the_manual_list_the_same_rules() {
    let source = include_str!("../../../../tool-macros/src/tool/allow.rs");
    let in_macro = source
        .lines()
        .filter_map(|line| line.trim().strip_prefix('"')?.strip_suffix("\","));
    let ids: Vec<_> = lint::rules().iter().map(|it| it.id()).collect();
    assert_eq!(in_macro.collect::<Vec<_>>(), ids);

    let manual = include_str!("../../docs/lint.md");
    for rule in lint::rules() {
        let row = format!("| `{}` | {} |", rule.id(), rule.level());
        assert!(manual.contains(&row), "{row}");
    }
}

#[test]
fn the_budget_is_the_most_that_passes_and_leaves_out_a_tool_that_allows_it() {
    let tools = [named("search_orders")];
    let size = tool_review::tokens(&tools[0]);
    assert_eq!(Lint::new().token_budget(size).check(&tools), []);
    let tight = Lint::new().token_budget(size - 1);
    assert_eq!(tight.check(&tools)[0].tool(), None);
    assert_eq!(
        tight
            .allow_for("token_budget", "search_orders")
            .unwrap()
            .check(&tools),
        []
    );
}

#[test]
fn a_warning_passes_the_assertion() {
    let tools = [named("search")];
    assert_eq!(Lint::new().check(&tools)[0].level(), Level::Warning);
    Lint::new().assert_clean(&tools);
}

#[test]
#[should_panic(
    expected = "warning[generic_name] search: its name could be that of any tool\n  fix: Name"
)]
fn a_denied_warning_fails_the_assertion() {
    Lint::new()
        .deny_warnings(true)
        .assert_clean(&[named("search")]);
}

#[test]
#[should_panic(expected = "error[missing_description] get_time")]
fn an_error_fails_the_assertion() {
    Lint::new().assert_clean(&[reader("get_time", "")]);
}

#[test]
#[should_panic(expected = "no tools")]
fn an_empty_set_fails_the_assertion() {
    Lint::new().assert_clean(&[]);
}

#[test]
fn a_finding_serializes_with_no_control_characters() {
    assert_eq!(
        json!(Lint::new().check(&[reader("get_\u{1b}time", "")])[0]),
        json!({
            "rule": "missing_description", "level": "error", "tool": "get_\\u001btime",
            "message": "it has no description",
            "fix": "Say what it does, when to use it and what it returns.",
        })
    );
}
