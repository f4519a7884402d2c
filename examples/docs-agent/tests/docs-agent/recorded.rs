//! The run that docs/eval.md reports, played again from its traces with no model.

use docs_agent::measure;
use docs_agent::tools::clear;
use serde_json::{Value, json};
use tool_eval::{Eval, Report};
use tool_replay::{Reply, Server};
use tool_runtime::Registry;

fn traces() -> Vec<Value> {
    let lines = include_str!("../../eval/traces.jsonl").lines();
    lines
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

/// The turns that the model wrote, and not the seeded ones.
fn replies(trace: &Value) -> impl Iterator<Item = &Value> {
    let turns = trace["turns"].as_array().unwrap().iter();
    turns.filter(|turn| !turn["response"].is_null())
}

#[test]
fn the_recorded_responses_give_the_reported_scores() {
    let traces = traces();
    let script = traces.iter().flat_map(replies);
    let server = Server::script(script.map(|turn| Reply::json(200, &turn["response"]))).unwrap();
    let eval = Eval::new(measure::endpoint(server.url(), "smollm3-3b"));
    let runs = [
        measure::descriptions(&eval).unwrap(),
        measure::errors(&eval).unwrap(),
    ];
    server.finish().unwrap();
    println!("{}\n{}", Report::new(&runs[0]), Report::new(&runs[1]));

    let trials = runs.iter().flatten().flat_map(|run| run.trials());
    for (trial, recorded) in trials.zip(&traces) {
        for part in ["set", "case", "turns", "scores"] {
            let advice = "the model would now read something else: record the run again";
            assert_eq!(json!(trial)[part], recorded[part], "{advice}");
        }
    }
    let passed = runs
        .iter()
        .flatten()
        .map(|run| (run.passed().right(), run.passed().total()));
    assert_eq!(Vec::from_iter(passed), [(0, 20), (5, 20), (0, 8), (3, 8)]);
}

/// The model often left out the tags that make a server see a call. This reads such text as a call.
#[test]
fn calls_written_as_text_give_the_reported_second_reading() {
    let registry = Registry::new(clear::tools()).unwrap();
    let is_right = |trace: &&Value| {
        let reply = replies(trace).next().unwrap();
        let text = reply["text"].as_str().unwrap();
        let written = text.find('{').and_then(|start| {
            let mut values = serde_json::Deserializer::from_str(&text[start..]).into_iter();
            values.next()?.ok()
        });
        let written: Value = written.unwrap_or_default();
        let (tool, arguments) = match reply["calls"].get(0) {
            Some(call) => (
                &call["tool"],
                call["arguments"].as_str().unwrap().to_owned(),
            ),
            None => (&written["name"], written["arguments"].to_string()),
        };
        *tool == trace["case"]["tool"]
            && match tool.as_str() {
                Some(tool) => registry.check(tool, arguments).is_ok(),
                None => reply["kind"] == "text",
            }
    };
    let traces = traces();
    let right = ["vague", "clear", "serde's errors", "our errors"].map(|set| {
        traces
            .iter()
            .filter(|trace| trace["set"] == set)
            .filter(is_right)
            .count()
    });
    println!("The right choice, with valid arguments, if text is read as a call: {right:?}");
    assert_eq!(right, [9, 14, 5, 8]);
}
