//! What a host's own loop needs: preflights, gates, edits and saved outcomes.

use std::future::ready;

use pollster::block_on;
use serde_json::json;
use tool_runtime::{Call, Decision, Outcome, Registry, ToolError, Verdict};

use crate::bank::{User, bank, builder};
use crate::ending;

const FIVE: &str = r#"{"euros": 5}"#;
const PIZZA: &str = r#"{"kind": "plain"}"#;

fn edit(registry: &Registry<User>, user: &User, held: &Outcome, euros: i64) -> Outcome {
    let decision = Decision::Edit(json!({"euros": euros}));
    block_on(registry.resume(user, held.pending().unwrap().token(), decision))
}

#[test]
fn a_preflight_holds_a_call_and_runs_none() {
    let (registry, ann) = bank();
    let preflight = |call| block_on(registry.preflight(&ann, call));
    for (tool, arguments) in [
        ("tip", FIVE),
        ("order_pizza", PIZZA),
        ("refund", "{}"),
        ("nothing", "{}"),
    ] {
        assert_eq!(preflight(Call::new(tool, arguments)), None);
    }
    let pending = preflight(Call::new("refund", FIVE)).unwrap();
    let decided = Call::new("refund", FIVE).with_decision(pending.token(), Decision::Approve);
    assert!(preflight(decided.clone()).is_some());
    assert!(ann.runs().is_empty());
    assert_eq!(ending(&ann.send(&registry, decided)), "ran");
    assert_eq!(ending(&ann.call(&registry, "order_pizza", PIZZA)), "ran");
}

#[test]
fn a_gate_is_the_last_thing_before_the_function() {
    let (registry, ann) = bank();
    let shut = |tool, arguments| {
        let call = Call::new(tool, arguments).with_gate(|| ready(Err(ToolError::timeout("Shut."))));
        ann.send(&registry, call)
    };
    assert_eq!(ending(&shut("refund", FIVE)), "confirmation_required");
    for refused in [shut("tip", FIVE), shut("order_pizza", PIZZA)] {
        assert_eq!(ending(&refused), "timeout");
        assert!(!refused.error().unwrap().may_have_taken_effect());
    }
    let open = Call::new("order_pizza", PIZZA).with_gate(|| ready(Ok(())));
    assert_eq!(ending(&ann.send(&registry, open)), "ran");
    assert_eq!(ending(&shut("order_pizza", PIZZA)), "replayed");
    assert_eq!(ann.runs(), ["pizza plain"]);
}

#[test]
fn an_edit_that_does_not_fit_keeps_the_token_and_no_edit_changes_the_tool() {
    let (registry, ann) = bank();
    let held = ann.call(&registry, "refund", FIVE);
    assert_eq!(
        ending(&edit(&registry, &ann, &held, -1)),
        "invalid_arguments"
    );
    let other = Call::new("tip", FIVE).with_decision(
        held.pending().unwrap().token(),
        Decision::Edit(json!({"euros": 5})),
    );
    assert_eq!(ending(&ann.send(&registry, other)), "conflict");
    assert_eq!(
        edit(&registry, &ann, &held, 4).text(),
        "refund 4 for ann, run 1\nThe user changed this call's arguments to {\"euros\":4}"
    );
    assert_eq!(
        ending(&edit(&registry, &ann, &held, 3)),
        "confirmation_expired"
    );
}

#[test]
fn hooks_see_an_edit_both_before_and_after_it_counts_as_approved() {
    let registry =
        builder().guard(
            |_, call| match (call.arguments()["euros"].as_u64(), call.is_approved()) {
                (Some(100), false) => Verdict::Ask("That is a lot.".into()),
                (Some(13), true) => {
                    Verdict::Refuse(ToolError::forbidden("You may not approve that."))
                }
                _ => Verdict::Allow,
            },
        );
    let (registry, ann) = (registry.build().unwrap(), User::named("ann"));
    let hold = || ann.send(&registry, Call::new("refund", FIVE).with_key("k"));
    assert_eq!(ending(&edit(&registry, &ann, &hold(), 13)), "forbidden");
    let again = edit(&registry, &ann, &hold(), 100);
    assert_eq!(again.pending().unwrap().reason(), "That is a lot.");
    assert_eq!(ending(&ann.approve(&registry, &again)), "ran");
    // The idempotency key has come through both holds.
    let retry = Call::new("refund", r#"{"euros": 100}"#).with_key("k");
    assert_eq!(ending(&ann.send(&registry, retry)), "replayed");
    assert_eq!(ann.runs(), ["refund 100"]);
}

#[test]
fn a_saved_outcome_reads_the_same_and_has_no_secret() {
    let (registry, ann) = bank();
    let calls = [
        ("order_pizza", PIZZA),
        ("order_pizza", PIZZA),
        ("open_ticket", "{}"),
        ("tip", "{}"),
        ("refund", FIVE),
        ("order_pizza", r#"{"kind": "hot", "then": "panic"}"#),
    ];
    for (tool, arguments) in calls {
        let outcome = ann.send(&registry, Call::new(tool, arguments).with_id("c1"));
        let mut saved = json!(outcome);
        let secret = outcome
            .pending()
            .map_or("the oven broke", |pending| pending.token());
        assert!(!saved.to_string().contains(secret));
        let read: Outcome = serde_json::from_value(saved.clone()).unwrap();
        assert_eq!(
            (read.text(), read.json(), ending(&read)),
            (outcome.text(), outcome.json(), ending(&outcome))
        );
        assert_eq!((read.tool(), read.call_id()), (tool, Some("c1")));
        saved["version"] = 2.into();
        assert!(serde_json::from_value::<Outcome>(saved).is_err());
    }
}
