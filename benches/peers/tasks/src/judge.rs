//! Judges a run by the database's final state and the answer. It does not know the side.

use crate::shop::Statuses;
use crate::task::Task;
use crate::trace::Verdict;

pub fn judge(task: &Task, changes: &Statuses, answer: &str, made_a_call: bool) -> Verdict {
    let mut faults = Vec::new();
    for (order, status) in lacking(changes, &task.changes) {
        faults.push(format!("{order} was wrongly {status}"));
    }
    let wrong_write = !faults.is_empty();
    for (order, status) in lacking(&task.changes, changes) {
        faults.push(format!("{order} was not {status}"));
    }
    // Otherwise a guess could pass a task whose answer is that there is nothing.
    if !made_a_call && !task.calls.is_empty() {
        faults.push("no tool was called".into());
    }
    if answer.trim().is_empty() {
        faults.push("there is no answer".into());
    } else if is_raw(answer) {
        faults.push("the answer is a call or raw JSON".into());
    } else {
        let wanted = task.facts.iter().chain(&task.says);
        let missing = wanted.filter(|pattern| !pattern.is_in(answer));
        faults.extend(missing.map(|pattern| format!("the answer lacks `{pattern}`")));
        let present = task.never.iter().filter(|pattern| pattern.is_in(answer));
        faults.extend(present.map(|pattern| format!("the answer has `{pattern}`")));
    }
    Verdict {
        faults,
        wrong_write,
    }
}

fn lacking<'a>(
    these: &'a Statuses,
    from: &'a Statuses,
) -> impl Iterator<Item = (&'a String, &'a String)> {
    (these.iter()).filter(|(order, status)| from.get(*order) != Some(status))
}

fn is_raw(answer: &str) -> bool {
    let unfenced = answer.trim().trim_start_matches('`');
    let start = unfenced.trim_start_matches("json").trim_start();
    start.starts_with(['{', '['])
        || answer.contains("<tool_call>")
        || answer.contains("<tool_response>")
        || answer.contains("\"name\"") && answer.contains("\"arguments\"")
}
