//! Plays the reported faults that are about a tool's schema.

use serde_json::{Value, json};
use tool_providers::{Format, Wire};
use tool_runtime::Declaration;

use crate::support::{echoes, models, run, schema, sent};

struct Case {
    tools: Vec<Declaration>,
    format: Format,
    response: Value,
}

impl Case {
    fn read(id: &str) -> Self {
        let path = tool_tests::data("wire-faults.jsonl");
        let text = std::fs::read_to_string(path).unwrap();
        let mut rows = text.lines().map(|line| line.parse::<Value>().unwrap());
        let mut row = rows.find(|row| row["id"] == id).unwrap();
        Self {
            tools: serde_json::from_value(row["tools"].take()).unwrap(),
            format: row["format"].as_str().unwrap().parse().unwrap(),
            response: row["response"].take(),
        }
    }

    fn wire(&self, format: Format) -> Wire {
        Wire::new(format, echoes(&self.tools).declarations()).unwrap()
    }

    /// What the tool got from each call, or null where it did not run.
    fn received(&self) -> Value {
        let calls = self.wire(self.format).calls(&self.response).unwrap();
        let outcomes = run(&echoes(&self.tools), calls);
        outcomes.iter().map(|it| json!(it.json())).collect()
    }
}

#[test]
#[ignore = "needs the test data"]
fn with_data_every_reported_schema_fault_ends_right() {
    for (id, received) in [
        ("E13", json!([{"name": "Érable"}, null])),
        ("E14", json!([{"tags": ["herbs", 3]}])),
        ("E16", json!([{"crop": "pea"}])),
        ("R1", json!([{"counts": {"pea": 4}}, null])),
        ("R2", json!([{"spot": ["north", 3]}, null])),
        ("R3", json!([{"bed": "north", "litres": 2}, null])),
        ("R4", json!([{}])),
        ("R5", json!([{"crop": "pea"}])),
    ] {
        assert_eq!(Case::read(id).received(), received, "{id}");
    }

    for format in models().filter(|format| format.to_string().starts_with("openai")) {
        let wire = Case::read("E13").wire(format);
        assert_eq!(schema(&wire)["properties"]["name"].get("pattern"), None);
    }
    let own_wire = |id| {
        let case = Case::read(id);
        case.wire(case.format)
    };
    let tags = &schema(&own_wire("E14"))["properties"]["tags"].clone();
    assert_eq!(*tags, json!({"type": "array", "items": {}}));
    assert_eq!(schema(&own_wire("R4"))["type"], "object");
    assert_eq!(sent(&own_wire("R5"))[0]["strict"], true);

    let mut valid_word = Case::read("E16");
    let mut tools = json!(valid_word.tools);
    tools[0]["inputSchema"]["properties"]["limit"]["type"] = "string".into();
    valid_word.tools = serde_json::from_value(tools).unwrap();
    let received = valid_word.received();
    assert_eq!(received, json!([{"crop": "pea", "limit": "None"}]));
}
