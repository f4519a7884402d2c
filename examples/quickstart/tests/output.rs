//! What the program prints.

use std::process::Command;

/// The exit code and the standard output.
fn run(arguments: &[&str]) -> (i32, String) {
    let mut program = Command::new(env!("CARGO_BIN_EXE_quickstart"));
    let output = program.args(arguments).output().unwrap();
    let text = String::from_utf8(output.stdout).unwrap();
    (output.status.code().unwrap(), text)
}

#[test]
fn the_tour_shows_declarations_a_good_call_and_a_teaching_error() {
    let (code, text) = run(&[]);
    assert_eq!(code, 0);
    let (declarations, calls) = text.split_once("\n\n").unwrap();
    let json = declarations.split_once('\n').unwrap().1;
    let declarations: Vec<tool_runtime::Declaration> = serde_json::from_str(json).unwrap();
    assert_eq!(declarations.len(), 3);
    insta::assert_snapshot!("calls", calls);
}

#[test]
fn a_typed_call_prints_its_result() {
    let found = "[{\"name\":\"Ada Byron\",\"email\":\"ada@example.com\"}]\n";
    let call = ["search_customers", r#"{"name": "ada"}"#];
    assert_eq!(run(&call), (0, found.into()));
}

#[test]
fn a_failed_call_prints_what_the_model_would_read() {
    let error = "ALREADY_SHIPPED: Order 101 has already been sent.\nOffer a return.\n";
    let call = ["cancel_order", r#"{"order_id": 101}"#];
    assert_eq!(run(&call), (1, error.into()));
}

#[test]
fn a_wrong_command_line_runs_nothing() {
    assert_eq!(run(&["--help"]), (2, String::new()));
}
