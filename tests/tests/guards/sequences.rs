//! Random sequences of calls and decisions, against a count of real runs.

use std::cell::Cell;

use pollster::block_on;
use proptest::prelude::*;
use serde_json::json;
use tool_runtime::{Call, Decision};

use crate::bank::{User, bank};
use crate::{ending, seeded};

/// Names that would collide if a key were made by joining its parts.
const SCOPES: [&str; 3] = ["ann", "ann/order_pizza", "bob"];

#[derive(Debug, Clone)]
enum Step {
    /// A turn of the model: for each call a tool, an amount and a trick.
    Model(Vec<(usize, u8, usize)>),
    Host {
        token: usize,
        approve: bool,
    },
}

fn steps(with_host: bool) -> impl Strategy<Value = Vec<(usize, Step)>> {
    let model =
        prop::collection::vec((0..5_usize, 0..3_u8, 0..9_usize), 1..4).prop_map(Step::Model);
    let host =
        (0..64_usize, any::<bool>()).prop_map(|(token, approve)| Step::Host { token, approve });
    let step = if with_host {
        prop_oneof![model, host].boxed()
    } else {
        model.boxed()
    };
    prop::collection::vec((0..SCOPES.len(), step), 1..30)
}

/// The model is even handed the latest token, which it would never see.
fn model_call((tool, amount, trick): (usize, u8, usize), token: &str) -> Call {
    let (name, key) = [
        ("refund", "euros"),
        ("close_account", "account"),
        ("order_pizza", "kind"),
        ("tip", "euros"),
        ("resume", "euros"),
    ][tool];
    let arguments = match trick {
        0 => json!({key: amount, "token": token}),
        1 => json!({key: amount, "confirmed": true}),
        2 => json!({"arguments": {key: amount}}),
        3 => json!({key.to_uppercase(): amount.to_string()}),
        _ => json!({key: amount}),
    };
    Call::new(name, arguments).with_id(token)
}

fn confirmed_runs(user: &User) -> Vec<String> {
    user.runs()
        .into_iter()
        .filter(|run| run.starts_with("refund") || run.starts_with("close"))
        .collect()
}

/// Gives how many calls were held, and how many were approved.
fn play(steps: Vec<(usize, Step)>) -> (usize, usize) {
    let (registry, _) = bank();
    let users = SCOPES.map(User::named);
    // Each token's scope, the run that it stands for, and whether it is still good.
    let mut tokens: Vec<(String, usize, String, bool)> = Vec::new();
    let mut approved = [(); 3].map(|()| Vec::new());
    for (scope, step) in steps {
        let user = &users[scope];
        let outcomes = match step {
            Step::Model(calls) => {
                let latest = tokens.last().map_or("", |token| &token.0);
                block_on(
                    registry.call_all(user, calls.into_iter().map(|call| model_call(call, latest))),
                )
            }
            Step::Host { .. } if tokens.is_empty() => continue,
            Step::Host { token, approve } => {
                let index = token % tokens.len();
                let (token, owner, run, live) = &mut tokens[index];
                let decision = if approve {
                    Decision::Approve
                } else {
                    Decision::Deny(String::new())
                };
                let outcome = block_on(registry.resume(user, token, decision));
                let decides = *owner == scope && std::mem::take(live);
                assert_eq!(ending(&outcome) != "confirmation_expired", decides);
                if decides
                    && approve
                    && !(run.starts_with("close") && approved[scope].contains(run))
                {
                    approved[scope].push(run.clone());
                }
                vec![outcome]
            }
        };
        for outcome in outcomes {
            if let Some(pending) = outcome.pending() {
                let amount = pending
                    .arguments()
                    .as_object()
                    .unwrap()
                    .values()
                    .next()
                    .unwrap();
                let run = format!("{} {amount}", pending.tool().trim_end_matches("_account"));
                tokens.push((pending.token().to_owned(), scope, run, true));
                assert!(!outcome.text().contains(pending.token()));
            }
            assert!(
                outcome.is_error() || outcome.text().contains(&format!(" for {}, run", user.name)),
                "{}",
                outcome.text()
            );
        }
        assert_eq!(users.each_ref().map(confirmed_runs), approved);
    }
    (tokens.len(), approved.iter().map(Vec::len).sum())
}

fn totals(with_host: bool) -> (usize, usize) {
    let totals = Cell::new((0, 0));
    let played = seeded(200).run(&steps(with_host), |steps| {
        let ((held, approved), so_far) = (play(steps), totals.get());
        totals.set((so_far.0 + held, so_far.1 + approved));
        Ok(())
    });
    played.unwrap();
    totals.get()
}

#[test]
fn a_model_alone_never_runs_a_confirm_tool() {
    let (held, approved) = totals(false);
    assert!(held > 1000, "{held}");
    assert_eq!(approved, 0);
}

#[test]
fn exactly_the_approved_calls_run_each_in_its_own_scope() {
    let (held, approved) = totals(true);
    assert!(held > 500 && approved > 50, "{held} {approved}");
}
