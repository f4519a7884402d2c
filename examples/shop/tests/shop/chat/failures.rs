//! What the model and the user are told when something goes wrong.

use serde_json::json;
use tool_replay::Reply;

use super::harness::{call, calls, command, says, scripted, stream};

#[test]
fn broken_arguments_go_back_to_the_model() {
    let run = scripted(
        [calls("get_customer", r#"{"id": "#), says("Sorry.")],
        &["Who?"],
        "",
    );
    assert!(run.results()[0].starts_with("INVALID_ARGUMENTS"), "{run:?}");
    assert!(run.succeeded);
}

#[test]
fn a_model_that_keeps_saying_nothing_is_an_error() {
    let run = scripted(vec![says(" "); 3], &["Hello."], "");
    assert!(
        !run.succeeded && run.stderr.contains("were empty"),
        "{run:?}"
    );
}

#[test]
fn a_failed_reply_is_an_error_that_says_why() {
    let error = json!({"error": {"message": "no such model"}});
    for (reply, why) in [
        (Reply::json(404, &error), "no such model"),
        (Reply::events([error]), "no such model"),
        (
            Reply::new(200, "text/html", "<p>Hello"),
            "the model's reply failed",
        ),
        (
            Reply::new(200, "text/event-stream", "data: {\n\n"),
            "the model's reply failed",
        ),
    ] {
        let run = scripted([reply], &["Hello."], "");
        assert!(!run.succeeded && run.stderr.contains(why), "{run:?}");
    }
}

#[test]
fn a_stream_that_breaks_off_runs_no_call() {
    let cancel = call(0, "cancel_order", r#"{"order_id": "ORD-1003"}"#);
    let run = scripted([stream([cancel], None)], &["Cancel it."], "");
    assert!(
        !run.succeeded && !run.stderr.contains("now cancelled"),
        "{run:?}"
    );
}

#[test]
fn a_model_that_never_answers_is_stopped() {
    let again = calls("get_customer", r#"{"id": 1}"#);
    let run = scripted(vec![again; 3], &["--max-turns", "3", "Who?"], "");
    assert!(
        !run.succeeded && run.stderr.contains("after 3 turns"),
        "{run:?}"
    );
}

#[test]
fn a_misspelt_filter_lists_the_tools() {
    let run = scripted([], &["--tool", "cancel", "Hello."], "");
    assert!(
        !run.succeeded && run.stderr.contains("cancel_order"),
        "{run:?}"
    );
}

#[test]
fn there_is_no_default_endpoint() {
    // With no request and no input, nothing would be sent even if there were one.
    let output = command().output().unwrap();
    assert!(!output.status.success());
    assert!(String::from_utf8_lossy(&output.stderr).contains("--url"));
}
