//! With `--db`, the guards remember what an earlier run of the program did.

use std::path::Path;
use std::process::Command;

use pollster::block_on;
use shop::{Db, Session};
use tool_runtime::{Decision, Registry};

fn start(file: &Path) -> (Registry<Session>, Session) {
    let session = Session::new(Db::open(Some(file)).unwrap(), "desk");
    (block_on(shop::registry(Some(file))).unwrap(), session)
}

#[test]
fn a_refund_that_was_held_before_a_restart_is_approved_after_it_and_only_once() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let held = {
        let (registry, session) = start(file.path());
        let refund = r#"{"order_id": "ORD-1002", "reason": "Torn."}"#;
        block_on(registry.call(&session, "refund_order", refund))
    };
    let restart_and_approve = || {
        let (registry, session) = start(file.path());
        block_on(registry.resume(&session, held.pending().unwrap().token(), Decision::Approve))
    };
    assert_eq!(
        restart_and_approve().text(),
        "8.50 EUR was paid back for ORD-1002."
    );
    assert_eq!(
        restart_and_approve().error().unwrap().code(),
        "confirmation_expired"
    );
}

#[test]
fn a_second_run_of_the_story_replays_the_refund_and_asks_nobody() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let approvals_and_replays = || {
        let mut shop = Command::new(env!("CARGO_BIN_EXE_shop"));
        let output = shop.arg("--db").arg(file.path()).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let printed = String::from_utf8(output.stdout).unwrap();
        ["The person approves", "Already done"].map(|piece| printed.matches(piece).count())
    };
    assert_eq!(approvals_and_replays(), [1, 1]);
    assert_eq!(approvals_and_replays(), [0, 2]);
}
