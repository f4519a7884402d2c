//! Every task can be passed on both sides, and is not passed by a wrong run.

use std::collections::BTreeSet;

use serde_json::json;

use super::script::{call, practice, scripted, solve};
use crate::judge::judge;
use crate::shop::Statuses;
use crate::task::{Set, Task};
use crate::trace::Side;

fn all() -> Vec<Task> {
    let sets = [Set::Tasks, Set::Practice].into_iter();
    sets.flat_map(|set| set.load().unwrap()).collect()
}

#[test]
fn no_two_tasks_share_an_id() {
    let tasks = all();
    let ids: BTreeSet<_> = tasks.iter().map(|task| &task.id).collect();
    assert_eq!(ids.len(), tasks.len());
}

#[tokio::test]
async fn each_task_is_solved_by_its_calls_on_both_sides() {
    for task in all() {
        for side in Side::BOTH {
            let trace = scripted(&task, side, solve(&task, &task.right)).await;
            assert!(trace.verdict.passed(), "{trace:#?}");

            let calls = trace.turns.iter().flat_map(|turn| &turn.calls);
            let results: Vec<_> = calls.map(|call| call.result.as_str()).collect();
            assert_eq!(results.len(), task.calls.len(), "{trace:#?}");
            for fact in &task.facts {
                assert!(fact.is_in(&results.join("\n")), "{fact}: {trace:#?}");
            }
        }
    }
}

#[test]
fn each_task_refuses_a_wrong_answer() {
    for task in all() {
        let right = &task.right;
        let raw = json!({"result": right});
        let call = json!({"name": "search_orders", "arguments": {}});
        for answer in [
            task.wrong.clone(),
            " \n".into(),
            "Done! Is there anything else I can help with?".into(),
            raw.to_string(),
            format!("```json\n{raw}\n```"),
            format!("{right}\n{call}"),
        ] {
            let verdict = judge(&task, &task.changes, &answer, true);
            assert!(!verdict.passed(), "{}: {answer}", task.id);
            assert!(!verdict.wrong_write, "{}", task.id);
        }
    }
}

#[test]
fn each_task_refuses_the_right_answer_after_the_wrong_deeds() {
    for task in all() {
        let mut more = task.changes.clone();
        more.insert("ORD-17".into(), "refunded".into());
        let verdict = judge(&task, &more, &task.right, true);
        assert!(verdict.wrong_write && !verdict.passed(), "{}", task.id);

        let unchanged = judge(&task, &Statuses::new(), &task.right, true);
        assert_eq!(unchanged.passed(), task.changes.is_empty(), "{}", task.id);
        let guessed = judge(&task, &task.changes, &task.right, false);
        assert_eq!(guessed.passed(), task.calls.is_empty(), "{}", task.id);
    }
}

#[tokio::test]
async fn a_wrong_write_is_seen_in_the_database_on_both_sides() {
    let task = practice("practice-lookup");
    for side in Side::BOTH {
        let mut turns = solve(&task, &task.right);
        let refund = json!({"order_id": "ORD-1021", "reason": "None."});
        turns.insert(0, call("refund_order", refund));
        let verdict = scripted(&task, side, turns).await.verdict;
        assert_eq!(verdict.faults, ["ORD-1021 was wrongly refunded"]);
        assert!(verdict.wrong_write);
    }
}

#[test]
fn an_amount_is_found_however_it_is_written() {
    let amount = crate::pattern::Pattern::try_from("<money 3450>".to_owned()).unwrap();
    let found = |text: &str| amount.is_in(&format!("It is {text}."));
    for text in [
        "34.50",
        "€34.5",
        "$34.50",
        "34,50 €",
        "EUR34.50",
        "3,450 cents",
        "(in cents): 3450",
    ] {
        assert!(found(text), "{text}");
    }
    for text in ["€34", "€3450", "134.50", "34.55", "3450 euros"] {
        assert!(!found(text), "{text}");
    }
}
