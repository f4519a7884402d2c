//! The practice tasks as SmolLM3-3B played them, replayed with no model.

use std::path::Path;

use super::script::practice;
use crate::play::play;
use crate::show::Show;
use crate::tap::Source;
use crate::trace::{self, Trace};

/// The libraries may reword what they tell the model, but not do something else.
fn without_wording(mut trace: Trace) -> Trace {
    trace.first_body = None;
    for turn in &mut trace.turns {
        turn.feedback.iter_mut().for_each(String::clear);
        let failed = turn.calls.iter_mut().filter(|call| call.error.is_some());
        failed.for_each(|call| call.result.clear());
    }
    trace
}

#[tokio::test]
async fn recorded_replies_give_the_same_calls_results_and_verdicts() {
    let traces = trace::read(Path::new("traces/practice.jsonl")).unwrap();
    assert_eq!(traces.len(), 8);
    for recorded in traces {
        let (task, source) = (
            practice(&recorded.task),
            Source::Recorded(recorded.turns.clone()),
        );
        let (replayed, _) = play(&task, recorded.side, &recorded.model, source)
            .await
            .unwrap();
        let shown = format!("{}\n{}", Show(&recorded), Show(&replayed));
        assert_eq!(
            without_wording(replayed),
            without_wording(recorded),
            "{shown}"
        );
    }
}
