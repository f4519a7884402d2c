//! A run of SmolLM3-3B, replayed. CONTRIBUTING.md says how to record it again.

use tool_replay::Server;

use super::harness::chat;

#[test]
fn a_real_model_cancels_an_order_and_says_so() {
    let server = Server::replay_or_record("tests/shop/chat/recordings/cancel.json").unwrap();
    let request = "Cancel order ORD-1003.";
    let run = chat(
        server,
        &["--tool", "cancel_order", "--temperature", "0", request],
        "",
    );
    assert!(run.succeeded, "{run:?}");
    assert_eq!(run.results(), ["ORD-1003 is now cancelled."]);
    assert!(run.stdout.contains("cancelled"), "{run:?}");
}
