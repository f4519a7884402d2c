//! The run that docs/eval.md reports, played again from its traces with no model.

use docs_agent::measure;
use serde_json::{Value, json};
use tool_eval::{Eval, Report};
use tool_replay::{Reply, Server};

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
    assert_eq!(Vec::from_iter(passed), [(8, 20), (13, 20), (4, 8), (8, 8)]);
}

#[test]
fn most_recorded_calls_were_written_as_text() {
    let traces = traces();
    let replies = Vec::from_iter(traces.iter().flat_map(replies));
    let (native, as_text): (Vec<&Value>, Vec<_>) = (replies.iter().copied())
        .filter(|turn| turn["kind"] == "calls")
        .partition(|turn| turn["response"]["choices"][0]["message"]["tool_calls"].is_array());
    assert_eq!((replies.len(), native.len(), as_text.len()), (60, 11, 39));
}

#[test]
fn the_recorded_conversations_that_reach_an_answer_replay_as_tasks() {
    let mut traces = traces();
    traces.retain(|trace| replies(trace).count() == 2);
    let script = traces.iter().flat_map(replies);
    let server = Server::script(script.map(|turn| Reply::json(200, &turn["response"]))).unwrap();
    let runs = measure::tasks(&Eval::new(measure::endpoint(server.url(), "smollm3-3b"))).unwrap();
    server.finish().unwrap();
    println!("{}", Report::new(&runs));

    let trials = Vec::from_iter(runs.iter().flat_map(|run| run.trials()));
    for (trial, recorded) in trials.iter().zip(&traces) {
        assert_eq!(trial.failure(), None);
        assert_eq!(json!(trial)["task"]["request"], recorded["case"]["request"]);
        assert_eq!(json!(trial)["turns"], recorded["turns"]);
    }
    let tokens = trials
        .iter()
        .map(|trial| trial.usage().unwrap().input_tokens());
    assert_eq!(Vec::from_iter(tokens), [571, 567, 835, 835]);
}
