use std::sync::{Arc, Mutex};

use serde_json::json;
use tool_runtime::{CheckedCall, Hook, Outcome, Registry, ToolError, Verdict, tools};

use crate::bank::{User, builder, tip};
use crate::ending;

fn ask_above_fifty(_: &User, call: &CheckedCall) -> Verdict {
    match call.arguments()["euros"].as_u64() {
        Some(51..) => Verdict::Ask("That is a lot.".into()),
        _ => Verdict::Allow,
    }
}

#[test]
fn the_guard_the_person_and_the_function_see_one_value() {
    let (registry, ann) = (
        builder().guard(ask_above_fifty).build().unwrap(),
        User::named("ann"),
    );
    let held = ann.call(&registry, "tip", r#"{"Euros": "80"}"#);
    let pending = held.pending().unwrap();
    assert_eq!(
        (pending.arguments(), pending.reason()),
        (&json!({"euros": 80, "to": "waiter"}), "That is a lot.")
    );
    assert!(ann.runs().is_empty());
    assert_eq!(ending(&ann.approve(&registry, &held)), "ran");
    assert_eq!(
        ending(&ann.call(&registry, "tip", r#"{"euros": 5}"#)),
        "ran"
    );
    assert_eq!(ann.runs(), ["tip 80 waiter", "tip 5 waiter"]);
}

#[test]
fn bad_arguments_never_reach_a_guard() {
    let registry = builder().guard(|_, _| panic!("reached")).build().unwrap();
    assert_eq!(
        ending(&User::default().call(&registry, "tip", r#"{"euros": 8"#)),
        "invalid_arguments"
    );
}

#[test]
fn a_guard_that_panics_refuses() {
    let (registry, ann) = (
        builder().guard(|_, _| panic!("secret")).build().unwrap(),
        User::default(),
    );
    assert_eq!(
        ann.call(&registry, "tip", r#"{"euros": 8}"#).text(),
        "FORBIDDEN: tip was not run: a check on it failed.\nDo not try another way: stop and tell the user."
    );
    assert!(ann.runs().is_empty());
}

#[test]
fn a_refusal_outweighs_an_earlier_ask_and_may_point_to_a_tool() {
    let refuse = |_: &User, _: &CheckedCall| {
        Verdict::Refuse(ToolError::conflict("Closed.").with_use_instead("balance"))
    };
    let registry = builder()
        .guard(ask_above_fifty)
        .guard(refuse)
        .build()
        .unwrap();
    let outcome = User::default().call(&registry, "tip", r#"{"euros": 80}"#);
    assert_eq!(
        (outcome.text(), outcome.pending()),
        ("CONFLICT: Closed.\nUse balance instead.", None)
    );
    let narrow = registry.view(|declaration| declaration.name() == "tip");
    assert_eq!(
        User::default()
            .call(&narrow, "tip", r#"{"euros": 80}"#)
            .error()
            .unwrap()
            .use_instead(),
        None
    );
}

#[test]
fn an_ask_without_a_scope_refuses() {
    let registry = Registry::builder()
        .tools(tools![tip])
        .guard(ask_above_fifty)
        .build()
        .unwrap();
    let ann = User::default();
    let outcome = ann.call(&registry, "tip", r#"{"euros": 80}"#);
    assert_eq!(
        (ending(&outcome), outcome.pending(), ann.runs().len()),
        ("forbidden", None, 0)
    );
}

#[derive(Default)]
struct Audit(Mutex<Vec<String>>);

impl Hook<User> for Audit {
    async fn after(&self, _: &User, call: &CheckedCall, outcome: &mut Outcome) {
        self.0
            .lock()
            .unwrap()
            .push(outcome.text().lines().next().unwrap().to_owned());
        assert_ne!(call.arguments()["euros"], 13);
        outcome.redact(|text| text.replace("ann", "***").replace("No.", "Never."));
    }
}

#[test]
fn an_after_hook_sees_the_whole_outcome_and_redacts_it_even_on_replay() {
    let audit = Arc::new(Audit::default());
    let registry = builder()
        .hook(Arc::clone(&audit))
        .max_output(100)
        .build()
        .unwrap();
    let (ann, kind) = (User::named("ann"), "x".repeat(500));
    for _ in 0..2 {
        let outcome = ann.call(&registry, "order_pizza", &json!({"kind": kind}).to_string());
        assert!(
            outcome.text().contains("x for ***, run 1\n"),
            "{}",
            outcome.text()
        );
    }
    ann.call(&registry, "refund", r#"{"euros": 1}"#);
    let whole = format!("pizza {kind} for ann, run 1");
    let held = "CONFIRMATION_REQUIRED: refund was not run: it needs the user's approval.";
    assert_eq!(*audit.0.lock().unwrap(), [&whole, &whole, held]);

    let ticket = ann.call(&registry, "open_ticket", r#"{"fields": ["note"]}"#);
    assert_eq!(
        ticket.json(),
        Some(&json!({"note": "ticket for ***, run 2"}))
    );
}

#[test]
fn redaction_keeps_an_errors_form() {
    let registry = builder().hook(Audit::default()).build().unwrap();
    let outcome = User::default().call(
        &registry,
        "order_pizza",
        r#"{"kind": "a", "then": "conflict"}"#,
    );
    assert_eq!(
        outcome.text(),
        "CONFLICT: Never.\nDo not repeat this call: look at the present state, then decide."
    );
}

#[test]
fn an_after_hook_that_panics_withholds_the_result() {
    let registry = builder().hook(Audit::default()).build().unwrap();
    assert_eq!(
        User::named("ann")
            .call(&registry, "tip", r#"{"euros": 13}"#)
            .text(),
        "UNKNOWN: tip ran, but its answer is withheld: a check on it failed.\n\
         It may have taken effect: check before you call it again."
    );
}
