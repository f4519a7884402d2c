use std::time::Duration;

use pollster::block_on;
use serde_json::json;
use tool_runtime::{Call, Decision, Declaration, Pending, Registry, Tool, ToolError, Verdict};

use crate::bank::{User, all_tools, bank, builder};
use crate::ending;

const REFUND: &str = r#"{"euros": 5}"#;

#[test]
fn a_call_waits_for_approval_and_its_token_works_once() {
    let (registry, ann) = bank();
    let held = ann.send(&registry, Call::new("refund", REFUND).with_id("call_1"));
    assert_eq!(
        held.text(),
        "CONFIRMATION_REQUIRED: refund was not run: it needs the user's approval.\n\
         Do not call it again: tell the user that it awaits their approval."
    );
    assert!(ann.runs().is_empty());

    let ran = ann.approve(&registry, &held);
    assert_eq!(
        (ran.text(), ran.tool(), ran.call_id()),
        ("refund 5 for ann, run 1", "refund", Some("call_1"))
    );
    assert_eq!(
        ending(&ann.approve(&registry, &held)),
        "confirmation_expired"
    );
    assert_eq!(ann.runs().len(), 1);
}

#[test]
fn the_token_is_only_in_the_pending() {
    let (registry, ann) = bank();
    let held = ann.call(
        &registry,
        "close_account",
        r#"{"account": 18446744073709551615}"#,
    );
    let pending = held.pending().unwrap();
    for shown in [
        held.text().to_owned(),
        json!(held.error()).to_string(),
        format!("{held:?}"),
    ] {
        assert!(!shown.contains(pending.token()), "{shown}");
    }
    assert_eq!(pending.reason(), "Your approval is needed: Close account.");
    assert_eq!(
        &serde_json::from_value::<Pending>(json!(pending)).unwrap(),
        pending
    );
    ann.approve(&registry, &held);
    assert_eq!(ann.runs(), ["close 18446744073709551615"]);
}

#[test]
fn a_denial_reaches_the_model_and_uses_up_the_token() {
    let (registry, ann) = bank();
    let held = ann.call(&registry, "refund", REFUND);
    let denied = block_on(registry.resume(
        &ann,
        held.pending().unwrap().token(),
        Decision::Deny("Too much.".into()),
    ));
    assert_eq!(
        denied.text(),
        "DECLINED: The user declined refund, so it was not run. Their reason: Too much.\n\
         Do not try another way: stop and tell the user."
    );
    assert_eq!(
        (ending(&ann.approve(&registry, &held)), ann.runs().len()),
        ("confirmation_expired", 0)
    );
}

#[test]
fn with_nobody_to_ask_the_call_is_withdrawn_and_no_user_is_said_to_have_declined() {
    let (registry, ann) = bank();
    let held = ann.call(&registry, "refund", REFUND);
    let withdrawn =
        block_on(registry.resume(&ann, held.pending().unwrap().token(), Decision::Unavailable));
    assert_eq!(ending(&withdrawn), "confirmation_unavailable");
    assert_eq!(
        (ending(&ann.approve(&registry, &held)), ann.runs().len()),
        ("confirmation_expired", 0)
    );
}

#[test]
fn another_scope_view_or_call_cannot_use_a_token_or_spoil_it() {
    let (registry, ann) = bank();
    let held = ann.call(&registry, "refund", REFUND);
    let deciding = |tool: &str, arguments: &str| {
        Call::new(tool, arguments).with_decision(held.pending().unwrap().token(), Decision::Approve)
    };
    assert_eq!(
        ending(&User::named("bob").approve(&registry, &held)),
        "confirmation_expired"
    );
    assert_eq!(
        ending(&ann.approve(&registry.read_only(), &held)),
        "unknown_tool"
    );
    assert_eq!(
        ending(&ann.send(&registry, deciding("refund", r#"{"euros": 500}"#))),
        "conflict"
    );
    assert_eq!(
        ending(&ann.send(&registry, deciding("tip", REFUND))),
        "conflict"
    );
    assert!(ann.runs().is_empty());
    assert_eq!(
        ending(&ann.send(&registry, deciding("refund", r#"{"euros": "5"}"#))),
        "ran"
    );
}

#[test]
fn hooks_may_still_refuse_an_approved_call() {
    let registry = builder()
        .guard(|_, call| {
            if call.is_approved() {
                Verdict::Refuse(ToolError::forbidden("Access has ended."))
            } else {
                Verdict::Allow
            }
        })
        .build()
        .unwrap();
    let ann = User::default();
    let held = ann.call(&registry, "refund", REFUND);
    assert_eq!(
        (ending(&ann.approve(&registry, &held)), ann.runs().len()),
        ("forbidden", 0)
    );
}

#[test]
fn an_expired_token_runs_nothing() {
    let registry = builder()
        .confirmation_ttl(Duration::from_millis(1))
        .build()
        .unwrap();
    let ann = User::default();
    let held = ann.call(&registry, "refund", REFUND);
    std::thread::sleep(Duration::from_millis(20));
    assert_eq!(
        ann.approve(&registry, &held).text(),
        "CONFIRMATION_EXPIRED: This decision ran nothing: the request has expired, or was already decided.\n\
         Check the present state. If the call is still needed, make it again, and the user will be asked anew."
    );
    assert!(ann.runs().is_empty());
}

#[test]
fn two_approvals_of_one_write_run_it_once_and_a_repeat_asks_nobody() {
    let (registry, ann) = bank();
    let close = || ann.call(&registry, "close_account", r#"{"account": 1}"#);
    let (first, second) = (close(), close());
    let outcomes = [
        ann.approve(&registry, &first),
        ann.approve(&registry, &second),
        close(),
    ];
    assert_eq!(
        outcomes.each_ref().map(ending),
        ["ran", "replayed", "replayed"]
    );
    assert_eq!(ann.runs().len(), 1);
}

#[test]
fn writes_after_a_pending_one_are_held_back() {
    let (registry, ann) = bank();
    let calls = [
        Call::new("refund", REFUND),
        Call::new("tip", REFUND),
        Call::new("balance", "{}"),
    ];
    let outcomes = block_on(registry.call_all(&ann, calls));
    assert_eq!(
        outcomes.iter().map(ending).collect::<Vec<_>>(),
        ["confirmation_required", "cancelled", "ran"]
    );
    assert!(
        outcomes[1]
            .text()
            .contains("tip was not run, because the earlier call to refund awaits approval.")
    );
}

#[test]
fn guarded_tools_need_a_scope() {
    let error = Registry::new(all_tools()).unwrap_err();
    assert_eq!(error.tool(), Some("refund"));
    assert!(error.to_string().contains("`.single_user()`"));
}

#[test]
fn a_dynamic_tool_can_be_guarded() {
    let declaration = Declaration::new("wipe", "Wipe it.", json!({"type": "object"}))
        .with_confirm(true)
        .with_once(Duration::from_secs(60));
    let wipe = Tool::dynamic(declaration, |_: User, _| async { Ok(json!("wiped")) });
    let (registry, ann) = (
        Registry::builder()
            .tools(wipe)
            .single_user()
            .build()
            .unwrap(),
        User::default(),
    );
    assert_eq!(
        ann.approve(&registry, &ann.call(&registry, "wipe", "{}"))
            .text(),
        "wiped"
    );
    assert_eq!(ending(&ann.call(&registry, "wipe", "{}")), "replayed");
}
