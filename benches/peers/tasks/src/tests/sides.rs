//! Neither side is held back by how it is wired.

use serde_json::{Value, json};

use super::script::{call, practice, say, scripted, solve};
use crate::play::play;
use crate::sides::setup::MAX_TURNS;
use crate::tap::Source;
use crate::trace::Side;

async fn first_body(side: Side) -> Value {
    let (task, source) = (
        practice("practice-lookup"),
        Source::Recorded(vec![say("Hi.")]),
    );
    play(&task, side, "m", source).await.unwrap().1.remove(0)
}

#[tokio::test]
async fn both_send_the_same_text_settings_and_tools() {
    let (ours, rig) = (first_body(Side::Ours).await, first_body(Side::Rig).await);
    for field in ["model", "messages", "options", "stream"] {
        assert_eq!(ours[field], rig[field], "{field}");
    }
    let [ours, rig] = [&ours, &rig].map(|body| body["tools"].as_array().unwrap());
    assert_eq!((ours.len(), rig.len()), (6, 6));
    for (ours, rig) in ours.iter().zip(rig) {
        let (ours, rig) = (&ours["function"], &rig["function"]);
        assert_eq!(ours["name"], rig["name"]);
        assert_eq!(ours["description"], rig["description"]);
        for (name, ours) in ours["parameters"]["properties"].as_object().unwrap() {
            let rig = &rig["parameters"]["properties"][name];
            // Ollama would hide a parameter that is only a `$ref` or a `oneOf`.
            assert!(!rig["type"].is_null(), "{name}");
            let [ours, rig] = [ours, rig].map(|schema| schema["description"].as_str().unwrap());
            assert_eq!(ours.split('.').next(), rig.split('.').next());
        }
    }
}

#[tokio::test]
async fn both_refuse_the_same_values_and_tell_the_model_why() {
    let task = practice("practice-lookup");
    let email = "elena@example.com";
    let long = "x".repeat(201);
    for (tool, arguments, told) in [
        ("search_orders", json!({"email": email, "limit": 100}), "50"),
        (
            "search_orders",
            json!({"email": email, "status": "open"}),
            "pending",
        ),
        (
            "search_orders",
            json!({"email": "elena@example.org"}),
            email,
        ),
        ("search_orders", json!({}), "email"),
        (
            "fetch_order_archive",
            json!({"email": email, "year": 19}),
            "2000",
        ),
        ("search_customers", json!({"query": "e"}), "query"),
        ("get_customer", json!({"id": 111, "email": email}), "one of"),
        ("cancel_order", json!({"order_id": "1020"}), "ORD-"),
        (
            "cancel_order",
            json!({"order_id": "ORD-1021"}),
            "refund_order",
        ),
        (
            "refund_order",
            json!({"order_id": "ORD-1020", "reason": "No."}),
            "cancel_order",
        ),
        (
            "refund_order",
            json!({"order_id": "ORD-1021", "reason": long}),
            "200",
        ),
        ("get_order", json!({}), "search_orders"),
    ] {
        for side in Side::BOTH {
            let source = Source::Recorded(vec![call(tool, arguments.clone()), say("Sorry.")]);
            let (trace, bodies) = play(&task, side, "m", source).await.unwrap();
            let call = &trace.turns[0].calls[0];
            println!("{side:?}: {}", bodies[1]["messages"][3]);
            assert!(
                call.error.is_some() && call.result.contains(told),
                "{call:?}"
            );
            assert_eq!(bodies[1]["messages"][3]["content"], call.result);
        }
    }
}

#[tokio::test]
async fn both_go_on_after_an_empty_reply_and_a_call_in_text() {
    let task = practice("practice-lookup");
    let text = r#"{"name": "get_customer", "arguments": {"id": "111"}}"#;
    for side in Side::BOTH {
        let turns = [vec![say(""), say(text)], solve(&task, &task.right)].concat();
        let trace = scripted(&task, side, turns).await;
        assert!(trace.verdict.passed(), "{trace:#?}");
        assert!(trace.turns[1].feedback.is_some());
        assert_eq!(trace.turns[1].called_in_text(), side == Side::Ours);
        assert_eq!(trace.turns[2].feedback.is_some(), side == Side::Rig);
        let repairs = trace.turns[1].calls.iter().flat_map(|call| &call.repairs);
        assert_eq!(repairs.count(), usize::from(side == Side::Ours));
    }
}

#[tokio::test]
async fn both_get_the_same_number_of_turns() {
    let task = practice("practice-lookup");
    let lookup = call("get_customer", json!({"id": 111}));
    for side in Side::BOTH {
        for (calls, passed) in [(MAX_TURNS - 1, true), (MAX_TURNS, false)] {
            let turns = [vec![lookup.clone(); calls as usize], vec![say(&task.right)]].concat();
            let trace = scripted(&task, side, turns).await;
            assert_eq!(trace.turns.len(), MAX_TURNS as usize);
            assert_eq!(trace.verdict.passed(), passed, "{trace:#?}");
        }
    }
}

#[tokio::test]
async fn both_are_judged_on_an_answer_that_was_cut_off() {
    let task = practice("practice-lookup");
    for side in Side::BOTH {
        let mut turns = solve(&task, "It cost €71, and");
        turns[1].done_reason = "length".into();
        let trace = scripted(&task, side, turns).await;
        assert!(trace.verdict.passed(), "{trace:#?}");
    }
}
