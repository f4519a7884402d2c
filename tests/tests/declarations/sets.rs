//! Prefixes, run-time choices, edits and dynamic tools.

use schemars::JsonSchema;
use serde::Deserialize;
use serde_json::{Value, json};
use tool_runtime::{Declaration, Effect, Registry, Tool, ToolError, Tools, tool, tools};
use tool_tests::{reviewed, zoo};

use crate::support::{call, echo, mistake, parameter, refusal};

#[derive(Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
enum Can {
    Small,
    Large,
}

/// Water some beds.
#[tool(name = "garden.water", writes)]
fn water(
    /// Which bed.
    bed: &str,
    /// Which others.
    #[arg(default)]
    others: Vec<u8>,
    /// Which can.
    can: Option<Can>,
    /// Anything else.
    note: Option<Value>,
) -> String {
    format!("{bed} {others:?} {} {}", can.is_some(), note.is_some())
}

fn garden() -> Tools {
    tools![water]
}

#[test]
fn prefixes_stack_and_only_the_whole_name_can_be_called() {
    let registry = reviewed("prefixes", garden().prefix("my_").prefix("acme."));
    let arguments = json!({"bed": "a"});
    assert!(!call(&registry, "acme.my_garden.water", arguments.clone()).is_error());
    assert!(refusal(&registry, "garden.water", arguments).starts_with("UNKNOWN_TOOL"));
}

#[test]
fn choices_are_declared_and_enforced() {
    let tools = garden()
        .choices("garden.water", "bed", ["roses", "beans", "roses"])
        .prefix("a_")
        .choices("a_garden.water", "others", [1, 2])
        .choices("garden.water", "can", ["large"])
        .choices("garden.water", "note", [json!(1), json!("dry")]);
    let (registry, name) = (reviewed("choices", tools), "a_garden.water");
    let beds = &parameter(&registry, name, "bed")["enum"];
    assert_eq!(*beds, json!(["roses", "beans"]));

    let good = json!({"bed": "beans", "others": [2], "can": "large", "note": 1});
    let outcome = call(&registry, name, good.clone());
    assert_eq!(outcome.text(), "beans [2] true true");
    let others = json!({"bed": "leeks", "others": [3], "can": "small", "note": 2});
    for (key, value) in others.as_object().unwrap() {
        let mut bad = good.clone();
        bad[key] = value.clone();
        assert!(refusal(&registry, name, bad).contains(&format!("- {key}")));
    }
}

#[test]
fn choices_reach_the_tag_and_the_fields_of_a_lifted_enum() {
    let tools = zoo::tools()
        .choices("lifted_enum", "method", ["card", "invoice"])
        .choices("lifted_enum", "city", ["Brest"]);
    let registry = Registry::new(tools).unwrap();
    let runs = |arguments| !call(&registry, "lifted_enum", arguments).is_error();
    assert!(runs(json!({"method": "invoice", "city": "Brest"})));
    assert!(!runs(json!({"method": "invoice", "city": "Paris"})));
    assert!(!runs(json!({"method": "cash"})));
}

#[test]
fn choices_that_no_call_could_use_are_refused_at_build() {
    let cases = [
        ("pot", json!(["a"]), "there is no such parameter"),
        ("bed", json!([]), "there are none"),
        ("bed", json!([1]), "1 is not of type string"),
        ("others", json!(["a"]), "\"a\" is not of type integer"),
        ("others", json!([256]), "a choice is not valid"),
        ("can", json!(["huge"]), "not one of the parameter's own"),
    ];
    for (parameter, values, words) in cases {
        let values = values.as_array().unwrap().clone();
        let text = mistake(garden().choices("garden.water", parameter, values));
        assert!(text.starts_with("tool `garden.water`: "), "{text}");
        assert!(text.contains(words), "{text}");
    }
}

#[test]
fn choices_must_include_the_default() {
    let text = mistake(zoo::tools().choices("lifted_struct", "offset", [10]));
    assert!(text.contains("a default is not valid"), "{text}");
}

#[test]
fn an_edit_changes_the_words_icons_and_meta() {
    let tools = garden().edit("garden.water", |declaration| {
        declaration.set_description(format!("{} Not at noon.", declaration.description()));
        declaration.set_title("Water");
        declaration.set_icons([json!({"src": "https://example.com/can.png"})]);
        declaration.set_meta("acme/owner", "gardeners");
    });
    let registry = reviewed("edits", tools);
    let declaration = &registry.declarations()[0];
    assert_eq!(declaration.description(), "Water some beds. Not at noon.");
    assert_eq!(declaration.title(), Some("Water"));
    assert_eq!(declaration.meta("acme/owner"), Some(&json!("gardeners")));
}

#[test]
fn an_edit_may_not_change_what_is_enforced() {
    let tools = garden().edit("garden.water", |declaration| {
        *declaration = declaration.clone().with_effect(Effect::ReadOnly);
    });
    assert!(mistake(tools).contains("`edit` may change only"));
}

#[test]
fn naming_an_absent_or_ambiguous_tool_is_reported_at_build() {
    let misspelt = garden().edit("garden.watter", |_| ());
    assert_eq!(
        mistake(Tools::from_iter([misspelt]).prefix("a_")),
        "tool `garden.watter`: `edit` names it, but it is not in this set; did you mean `garden.water`?"
    );
    let both = Tools::from_iter([garden().prefix("a_"), garden().prefix("b_")]);
    let text = mistake(both.choices("garden.water", "bed", ["a"]));
    assert!(text.ends_with("give it with its prefix"), "{text}");
}

#[test]
fn a_dynamic_tool_is_published_and_enforced_as_written() {
    let schema = json!({
        "$schema": "http://json-schema.org/draft-07/schema#", "type": "object", "title": "Tide",
        "properties": {"port": {"type": ["string", "null"]}, "days": {"maximum": 7, "default": 1}},
        "required": ["port"],
    });
    let tide = echo(Declaration::new("tide", "Tell the tide.", schema.clone()));
    let registry = reviewed("dynamic", Tools::from(tide).prefix("sea_"));
    assert_eq!(*registry.declarations()[0].input_schema(), schema);

    let open = json!({"port": null, "other": 1});
    assert_eq!(
        call(&registry, "sea_tide", open.clone()).json(),
        Some(&open)
    );
    let far = json!({"port": "Brest", "days": 8});
    assert!(refusal(&registry, "sea_tide", far).contains("maximum, 7"));
}

#[test]
fn a_dynamic_tool_gets_the_context_and_can_fail() {
    let declaration = Declaration::new("enter", "Enter.", json!({"type": "object"}));
    let enter = Tool::dynamic(declaration, |user: String, _| async move {
        Err(ToolError::forbidden(format!("{user} may not.")))
    });
    let registry = reviewed("dynamic_context", enter);
    let outcome = pollster::block_on(registry.call(&"Ada".to_owned(), "enter", "{}"));
    assert_eq!(outcome.error().unwrap().message(), "Ada may not.");
}
