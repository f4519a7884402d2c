//! The prompt on the terminal.

use super::harness::{Run, call, calls, says, scripted, stream};

/// The model refunds an order, and then looks for refunded ones.
fn refund(typed: &str) -> Run {
    let replies = [
        calls(
            "refund_order",
            r#"{"order_id": "ORD-1001", "reason": "Broken"}"#,
        ),
        calls(
            "search_orders",
            r#"{"email": "ada@example.com", "status": "refunded"}"#,
        ),
        says("Bye."),
    ];
    let run = scripted(replies, &["Refund the lamp."], typed);
    assert!(run.succeeded, "{run:?}");
    run
}

#[test]
fn a_yes_runs_the_call_that_was_shown() {
    let run = refund("Y\n");
    let shown = r#"refund_order {"order_id":"ORD-1001","reason":"Broken"}"#;
    assert!(run.stderr.contains(shown), "{run:?}");
    assert!(run.stderr.contains("Refund 45.00 EUR to Ada"), "{run:?}");
    assert_eq!(run.results()[0], "45.00 EUR was paid back for ORD-1001.");
    assert!(run.results()[1].contains("Desk lamp"));
    assert_eq!(run.requests[1]["messages"][2]["tool_call_id"], "call_0");
}

#[test]
fn anything_else_runs_nothing() {
    for typed in ["n\n", "\n", "", "yesterday it worked\n"] {
        let run = refund(typed);
        let results = run.results();
        assert!(results[0].starts_with("DECLINED"), "{run:?}");
        assert_eq!(
            results[0].contains("yesterday"),
            typed.contains("yesterday")
        );
        assert!(!results[1].contains("Desk lamp"));
    }
}

#[test]
fn each_refund_of_one_reply_is_asked_about() {
    let refund = |index, id| {
        let arguments = format!(r#"{{"order_id": "{id}", "reason": "Broken"}}"#);
        call(index, "refund_order", &arguments)
    };
    let both = [refund(0, "ORD-1001"), refund(1, "ORD-1002")];
    let replies = [stream(both, Some("tool_calls")), says("Bye.")];
    let run = scripted(replies, &["Refund both."], "n\ny\n");
    assert!(run.results()[0].starts_with("DECLINED"), "{run:?}");
    assert_eq!(run.results()[1], "8.50 EUR was paid back for ORD-1002.");
}

#[test]
fn a_model_cannot_send_escape_sequences_to_the_terminal() {
    let run = scripted([says("a\u{1b}[8m\r\u{9b}b")], &["Hello."], "");
    assert_eq!(run.stdout, "a\\u001b[8m\\u000d\\u009bb\n");
}
