//! The rules that compare tools or parameters, on very many.

use serde_json::{Value, json};
use tool_review::lint::{self, Lint};
use tool_runtime::Declaration;

use crate::support::{bare, taking};

/// What these rules find, as `tool: message`.
fn found(rules: &[&str], tools: &[Declaration]) -> Vec<String> {
    let others = lint::rules().iter().filter(|it| !rules.contains(&it.id()));
    let lint = others.fold(Lint::new(), |lint, rule| lint.allow(rule.id()).unwrap());
    let findings = lint.check(tools).into_iter();
    findings
        .map(|it| format!("{}: {}", it.tool().unwrap(), it.message()))
        .collect()
}

#[test]
fn the_few_faults_among_three_thousand_tools_are_found() {
    let five = || Value::from_iter(["a", "b", "c", "d", "e"].map(|name| (name, json!({}))));
    let text = |subject: &str| format!("Browse the {subject} records of one shop, sorted by date.");
    let mut tools: Vec<_> = (0..3_000)
        .map(|n| bare(&format!("list_part{n}"), &text(&format!("part{n}")), five()))
        .collect();
    tools.extend([
        bare("list_part7", "Use it for the seventh.", json!({})),
        bare("list_part8_v2", "Use it for the eighth.", json!({})),
        bare(
            "list_shop_part9",
            &(text("part9") + " Use it daily."),
            five(),
        ),
        bare("get_copy", &text("part10"), json!({})),
        bare(
            "search_part11",
            "Use it first, then call list_part3000.",
            json!({}),
        ),
    ]);
    let rules = [
        "duplicate_name",
        "near_duplicate",
        "no_when_to_use",
        "absent_tool",
    ];
    assert_eq!(
        found(&rules, &tools),
        [
            "list_part7: its description does not say when to use it rather than `list_part7`",
            "list_part11: its description does not say when to use it rather than `search_part11`",
            "list_part7: an earlier tool has the same name",
            "list_part8_v2: it is hard to tell from `list_part8`",
            "list_shop_part9: it is hard to tell from `list_part9`",
            "get_copy: it is hard to tell from `list_part10`",
            "search_part11: it points to `list_part3000`, which is not in the set",
        ]
    );
}

#[test]
fn the_one_undescribed_parameter_of_three_thousand_is_found() {
    let schema = taking((0..3_000).map(|n| (format!("p{n}"), json!({}))).collect());
    let lines = (0..3_000)
        .filter(|n| *n != 12)
        .map(|n| format!("p{n}: A count.\n"));
    let tool = Declaration::new(
        "count",
        String::from_iter(lines),
        schema.input_schema().clone(),
    );
    assert_eq!(
        found(&["undescribed_parameter"], &[tool]),
        ["count: no description for `p12`"]
    );
}
