//! Shaped results, hooks, confirmation, run-once writes and the store.

mod bank;
mod confirmation;
mod cuts;
mod decision_keys;
mod faults;
mod hooks;
mod hosting;
mod once;
mod prompts;
mod results;
mod same_write;
mod sequences;
mod stored;
mod structured;
mod stuck_hooks;
mod threads;
mod unsendable;
mod upgrade;

use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use tool_runtime::{Outcome, ToolError};

/// `ran`, `replayed`, or the error's code.
fn ending(outcome: &Outcome) -> &str {
    outcome.error().map_or(
        if outcome.is_replay() {
            "replayed"
        } else {
            "ran"
        },
        ToolError::code,
    )
}

fn seeded(cases: u32) -> TestRunner {
    let config = Config {
        cases,
        failure_persistence: None,
        ..Config::default()
    };
    TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha))
}
