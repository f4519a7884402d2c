//! Calls that wait for a person.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use serde_json::json;
use tool_agent::{Agent, AgentError, Format, Step};
use tool_runtime::{Decision, Pending, Verdict};

use crate::script::{FORMATS, endings, results, script};
use crate::shop::{Shop, agent, builder, reload, start};

const FORMAT: Format = Format::Anthropic;

fn shown(pending: &[Pending]) -> Vec<String> {
    let show = |pending: &Pending| format!("{} {}", pending.tool(), pending.arguments()["n"]);
    pending.iter().map(show).collect()
}

#[test]
fn all_are_asked_at_once_and_the_calls_then_run_in_order() {
    for format in FORMATS {
        let calls = [
            "look 1",
            "orders.ship 2",
            "refund 3",
            "look 4",
            "orders.ship 5",
            "refund 6",
        ];
        let (agent, shop, model) = (agent(format), Shop::default(), script(format, &[&calls]));
        let mut chat = start(&agent);
        let pending = shop.run_to_approval(&mut chat, &model);
        assert_eq!(shown(&pending), ["refund 3", "refund 6"]);
        assert_eq!(chat.pending(), pending);

        chat.decide(pending[0].token(), Decision::Approve).unwrap();
        let mut chat = reload(&agent, &chat);
        assert_eq!(shop.run_to_approval(&mut chat, &model), pending[1..]);
        assert_eq!(shop.runs(), ["look 1", "ship 2"]);

        chat.decide(pending[1].token(), Decision::Approve).unwrap();
        let mut chat = reload(&agent, &chat);
        assert_eq!(shop.run(&mut chat, &model), Step::Answer("Done.".into()));
        assert_eq!(shop.runs(), calls.map(|call| call.replace("orders.", "")));
        assert_eq!(results(chat.messages()), shop.runs());
        let sent = json!(model.requests()).to_string();
        assert!(
            pending
                .iter()
                .all(|pending| !sent.contains(pending.token()))
        );
    }
}

#[test]
fn no_read_overtakes_a_read_that_is_held() {
    for (calls, before) in [
        (["look 1", "look 2", "peek 3", "look 4"], 2),
        (["peek 1", "look 2", "look 3", "peek 4"], 0),
    ] {
        let (shop, model) = (Shop::default(), script(FORMAT, &[&calls]));
        let mut chat = start(&agent(FORMAT));
        for pending in shop.run_to_approval(&mut chat, &model) {
            chat.decide(pending.token(), Decision::Approve).unwrap();
        }
        assert_eq!(shop.runs(), calls[..before]);
        shop.run(&mut chat, &model);
        assert_eq!(shop.runs(), calls);
    }
}

#[test]
fn a_denial_stops_only_the_later_writes_that_nobody_approved() {
    for format in FORMATS {
        let model = script(
            format,
            &[&["refund 1", "orders.ship 2", "look 3", "refund 4"]],
        );
        let (shop, mut chat) = (Shop::default(), start(&agent(format)));
        let pending = shop.run_to_approval(&mut chat, &model);
        chat.decide(pending[1].token(), Decision::Approve).unwrap();
        chat.decide(pending[0].token(), Decision::Deny("Wrong order.".into()))
            .unwrap();
        shop.run(&mut chat, &model);
        assert_eq!(shop.runs(), ["look 3", "refund 4"]);
        assert_eq!(
            endings(chat.messages()),
            ["DECLINED", "CANCELLED", "look 3", "refund 4"]
        );
        let results = results(chat.messages());
        assert!(results[0].contains("Their reason: Wrong order."));
        assert!(results[1].contains("because the earlier call to refund was not approved"));
    }
}

#[test]
fn a_write_whose_end_is_unknown_stops_the_later_writes() {
    let model = script(
        FORMAT,
        &[&["look 500", "orders.ship 500", "orders.ship 2", "look 3"]],
    );
    let (shop, mut chat) = (Shop::default(), start(&agent(FORMAT)));
    shop.run(&mut chat, &model);
    assert_eq!(
        endings(chat.messages()),
        ["DATABASE_ERROR", "TIMEOUT", "CANCELLED", "look 3"]
    );
}

#[test]
fn expired_approvals_are_asked_again_together_and_a_denial_stands() {
    let model = script(FORMAT, &[&["refund 1", "refund 2", "refund 3"]]);
    let (shop, mut chat) = (Shop::default(), start(&agent(FORMAT)));
    let old = shop.run_to_approval(&mut chat, &model);
    let decisions = [
        Decision::Deny("No.".into()),
        Decision::Approve,
        Decision::Edit(json!({"n": 30})),
    ];
    for (pending, decision) in old.iter().zip(decisions) {
        chat.decide(pending.token(), decision).unwrap();
    }
    // A store in which the tokens have expired is one without them.
    let mut chat = reload(&agent(FORMAT), &chat);
    let new = shop.run_to_approval(&mut chat, &model);
    assert_eq!(
        (shown(&new), shop.runs()),
        (vec!["refund 2".into(), "refund 30".into()], vec![])
    );
    assert!(matches!(
        chat.decide(old[1].token(), Decision::Approve),
        Err(AgentError::UnknownToken)
    ));
    for pending in new {
        chat.decide(pending.token(), Decision::Approve).unwrap();
    }
    shop.run(&mut chat, &model);
    let results = results(chat.messages());
    assert!(results[0].starts_with("DECLINED") && results[0].contains("Their reason: No."));
    assert_eq!(
        results[1..],
        [
            "refund 2",
            "refund 30\nThe user changed this call's arguments to {\"n\":30}"
        ]
    );
}

#[test]
fn an_edit_is_checked_and_the_model_is_told_what_ran() {
    for format in FORMATS {
        let (shop, model) = (Shop::default(), script(format, &[&["refund 5"]]));
        let mut chat = start(&agent(format));
        let pending = shop.run_to_approval(&mut chat, &model);
        let token = pending[0].token();
        let refused = chat
            .decide(token, Decision::Edit(json!({"n": -1})))
            .unwrap_err();
        assert!(
            refused
                .to_string()
                .contains("n: -1 is below the minimum, 0"),
            "{refused}"
        );
        chat.decide(token, Decision::Edit(json!({"n": 4}))).unwrap();
        assert!(matches!(
            chat.decide(token, Decision::Approve),
            Err(AgentError::UnknownToken)
        ));
        shop.run(&mut chat, &model);
        assert_eq!(shop.runs(), ["refund 4"]);
        assert_eq!(
            results(chat.messages()),
            ["refund 4\nThe user changed this call's arguments to {\"n\":4}"]
        );
    }
}

#[test]
fn an_edit_passes_the_hooks_again() {
    let model = script(FORMAT, &[&["refund 1", "refund 100", "refund 3"]]);
    let (shop, mut chat) = (Shop::default(), start(&agent(FORMAT)));
    for (pending, n) in shop
        .run_to_approval(&mut chat, &model)
        .iter()
        .zip([101, 200, 3000])
    {
        chat.decide(pending.token(), Decision::Edit(json!({"n": n})))
            .unwrap();
    }
    // Only the first edit brings a reason that the person has not seen.
    let again = shop.run_to_approval(&mut chat, &model);
    assert_eq!(
        (shown(&again), again[0].reason()),
        (vec!["refund 101".into()], "That is a lot.")
    );
    chat.decide(again[0].token(), Decision::Approve).unwrap();
    shop.run(&mut chat, &model);
    assert_eq!(
        endings(chat.messages()),
        ["refund 101", "refund 200", "FORBIDDEN"]
    );
    assert!(
        results(chat.messages())
            .iter()
            .all(|result| result.contains("The user changed"))
    );
}

#[test]
fn a_call_that_needs_approval_only_by_its_turn_is_asked_about_then() {
    let strict = Arc::new(AtomicBool::new(false));
    let seen = Arc::clone(&strict);
    let registry = builder().guard(move |_, _| match seen.load(Ordering::SeqCst) {
        true => Verdict::Ask("It is late.".into()),
        false => Verdict::Allow,
    });
    let mut chat = start(&Agent::new(registry.build().unwrap(), FORMAT));
    let (shop, model) = (
        Shop::default(),
        script(FORMAT, &[&["refund 1", "orders.ship 2"]]),
    );
    let pending = shop.run_to_approval(&mut chat, &model);
    chat.decide(pending[0].token(), Decision::Approve).unwrap();
    strict.store(true, Ordering::SeqCst);
    assert_eq!(
        shown(&shop.run_to_approval(&mut chat, &model)),
        ["orders.ship 2"]
    );
    assert_eq!(shop.runs(), ["refund 1"]);
}

#[test]
fn a_new_message_takes_the_place_of_what_was_not_decided() {
    for format in FORMATS {
        let (shop, model) = (
            Shop::default(),
            script(format, &[&["refund 1", "refund 2", "look 3"]]),
        );
        let mut chat = start(&agent(format));
        let pending = shop.run_to_approval(&mut chat, &model);
        chat.decide(pending[0].token(), Decision::Approve).unwrap();
        chat.say("Leave the rest.");
        assert_eq!(chat.pending(), []);
        assert_eq!(shop.run(&mut chat, &model), Step::Answer("Done.".into()));
        assert_eq!(
            endings(chat.messages()),
            ["refund 1", "CANCELLED", "CANCELLED"]
        );
        let before_answer = &chat.messages()[chat.messages().len() - 2];
        assert!(before_answer.to_string().contains("Leave the rest."));
    }
}

#[test]
fn once_keeps_working_beside_the_claims() {
    let model = script(FORMAT, &[&["invoice 1"], &["invoice 2", "invoice 1"]]);
    let (shop, mut chat) = (Shop::default(), start(&agent(FORMAT)));
    shop.run(&mut chat, &model);
    assert_eq!(shop.runs(), ["invoice 1", "invoice 2"]);
    assert!(results(chat.messages())[2].contains("Already done"));
}
