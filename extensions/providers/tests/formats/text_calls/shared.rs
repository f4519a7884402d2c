//! The cases that were collected from public parsers, templates and reports.

use serde_json::{Value, json};
use tool_providers::{Calling, Format, Wire};
use tool_runtime::Declaration;

use super::replies::{build, calls, read};
use crate::support::models;

fn rows(file: &str) -> Vec<Value> {
    let path = tool_tests::data(file);
    let text = std::fs::read_to_string(path).unwrap();
    text.lines().map(|line| line.parse().unwrap()).collect()
}

fn wire(format: Format, row: &Value) -> Wire {
    let declare = |tool: &Value| {
        let [name, description] = ["name", "description"].map(|key| tool[key].as_str().unwrap());
        Declaration::new(name, description, tool["inputSchema"].clone())
    };
    let tools = Vec::from_iter(row["tools"].as_array().unwrap().iter().map(declare));
    build(format, Calling::NativeOrText, &tools)
}

#[test]
#[ignore = "needs the test data"]
fn with_data_every_collected_reply_reads_right_whole_and_at_every_split() {
    let rows = rows("text-calls.jsonl");
    assert!(rows.len() >= 67);
    for row in rows {
        let wanted = row["calls"].as_array().unwrap().iter();
        let wanted = Value::from_iter(wanted.map(|call| json!([call["name"], call["arguments"]])));
        let text = row["text"].as_str().unwrap();
        let (found, shown) = read(&wire(Format::OpenAiChat, &row), text);
        assert_eq!(found, wanted, "{}", row["id"]);
        if !row["id"].as_str().unwrap().starts_with("quoted") && row["id"] != "marker-prefixes" {
            assert!(!shown.contains(['<', '[']), "{}: {shown}", row["id"]);
        }
        // A strict format reads null as "left out".
        for format in models().filter(|format| !format.to_string().ends_with("strict")) {
            let wire = wire(format, &row);
            let response = super::replies::saying(&wire, text);
            assert_eq!(calls(&wire, &response), wanted, "{format} {}", row["id"]);
        }
    }
}

#[test]
#[ignore = "needs the test data"]
fn with_data_the_reported_call_in_ollamas_content_is_read() {
    let rows = rows("wire-faults.jsonl");
    let row = rows.iter().find(|row| row["id"] == "E11").unwrap();
    let (wire, mut response) = (wire(Format::Ollama, row), row["response"].clone());
    let wanted = json!([["water", {"bed": "north", "litres": 2}]]);
    assert_eq!(calls(&wire, &response), wanted);
    let content = &mut response["message"]["content"];
    *content = format!("You could send {}.", content.as_str().unwrap()).into();
    assert_eq!(calls(&wire, &response), json!([]));
}
