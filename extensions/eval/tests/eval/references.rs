use serde_json::json;
use tool_eval::ToolSet;
use tool_runtime::Declaration;

use crate::harness::{calls, cases, play};

#[test]
fn a_percent_encoded_reference_gives_its_defaults_and_its_limits() {
    let schema = json!({
        "type": "object",
        "properties": {"page": {"$ref": "#/$defs/A%20B"}},
        "$defs": {"A B": {"type": "object", "properties": {"size": {"type": "integer", "default": 5}}}},
    });
    let tools = ToolSet::declared("set", &[Declaration::new("orders", "List.", schema)]);
    let case = |size| format!("tool = 'orders'\narguments = {{ page = {{ size = {size} }} }}");

    let (run, _) = play(&tools, &[&case("5")], [calls("orders", r#"{"page": {}}"#)]);
    assert_eq!(run.trials()[0].failure(), None);
    let error = cases(&[&case("'x'")]).check(&tools).unwrap_err();
    assert!(
        error.to_string().contains("which the schema refuses"),
        "{error}"
    );
}
