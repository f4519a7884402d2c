//! A run of SmolLM3-3B, replayed. CONTRIBUTING.md says how to record it again.

use tool_replay::Server;
use tool_rig::Bridge;

use crate::harness::{agent, results};
use crate::tools::{Log, registry};

#[tokio::test]
async fn a_real_model_calls_a_tool_and_answers_from_its_result() {
    let server = Server::replay_or_record("tests/agent/recordings/stock.json").unwrap();
    let log = Log::default();
    let view = registry().view(|tool| tool.name() == "stock.count");
    let agent = agent(&server, "smollm3-3b", &Bridge::new(view, log.clone()));
    let question = "How many units of the product kettle are in stock?";
    let answer = agent.prompt(question).await;

    let requests = server.finish().unwrap();
    assert_eq!(log.entries(), ["start count", "end count"]);
    assert_eq!(results(&requests[1]), ["37 in stock"]);
    assert!(answer.unwrap().output().contains("37"));
}
