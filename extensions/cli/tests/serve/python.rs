//! The official Python client in front, and a server of the official Python SDK behind.

use std::process::Command;

use crate::stdio::TOOLCHECK;

#[track_caller]
fn passes(scenario: &str) {
    let folder = tempfile::tempdir().unwrap();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/serve/python/client.py");
    let status = Command::new("python")
        .args([script, scenario, TOOLCHECK])
        .arg(folder.path())
        .status();
    assert!(status.expect("python must be on PATH").success());
}

#[test]
#[ignore = "needs Python's mcp package"]
fn a_slip_is_repaired_a_write_is_confirmed_a_result_is_cut_and_a_question_is_passed_on() {
    passes("guards");
}

#[test]
#[ignore = "needs Python's mcp package"]
fn a_child_killed_in_mid_write_is_started_again_and_the_write_is_not_sent_again() {
    passes("restart");
}

#[test]
#[ignore = "needs Python's mcp package"]
fn no_child_outlives_the_program() {
    passes("endings");
}
