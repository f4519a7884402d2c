use std::sync::atomic::AtomicUsize;

use serde_json::json;
use tool_eval::{Answer, ToolSet};
use tool_runtime::Declaration;

use crate::harness::{calls, play, registry, says};

#[test]
fn a_tool_that_writes_runs_only_when_told_to() {
    for allowed in [false, true] {
        let (registry, sounded) = (registry(), AtomicUsize::new(0));
        let tools = ToolSet::new("set", &registry, &sounded).run_writes(allowed);
        let (run, _) = play(
            &tools,
            &["tool = 'sound_alarm'"],
            [calls("sound_alarm", "{}")],
        );
        assert_eq!(run.passed().right(), 1);
        drop(tools);
        assert_eq!(sounded.into_inner(), usize::from(allowed));
    }
}

#[test]
fn a_tool_with_no_hints_counts_as_writing() {
    let tool = [Declaration::new("act", "Act.", json!({"type": "object"}))];
    let tools = ToolSet::declared("set", &tool).runner(|_, _| Ok(Answer::result("Ran.")));
    let told = |tools: &ToolSet<'_>, more: &str| {
        let case = format!("tool = 'act'\nthen_stops = true\n{more}");
        let (_, requests) = play(tools, &[&case], [calls("act", "{}"), says("Fine.")]);
        requests[1]["messages"][3]["content"].clone()
    };
    assert_eq!(told(&tools, ""), "Done.");
    assert_eq!(told(&tools, "result = 'Canned.'"), "Canned.");
    assert_eq!(told(&tools.run_writes(true), ""), "Ran.");
}
