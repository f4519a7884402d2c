//! One trace, for a person to read.

use std::fmt::{self, Display, Formatter};

use crate::trace::Trace;

pub struct Show<'a>(pub &'a Trace);

impl Display for Show<'_> {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        let trace = self.0;
        let passed = trace.verdict.passed();
        let verdict = if passed { "passed" } else { "failed" };
        writeln!(f, "== {} {}: {verdict}", trace.side.name(), trace.task)?;
        line(f, "user", &trace.request)?;
        for (turn, number) in trace.turns.iter().zip(1..) {
            if let Some(feedback) = &turn.feedback {
                line(f, "feedback", feedback)?;
            }
            let (input, output, why) = (turn.input_tokens, turn.output_tokens, &turn.done_reason);
            writeln!(
                f,
                "-- reply {number}: {input} tokens in, {output} out, {why}"
            )?;
            match turn.message["content"].as_str() {
                None | Some("") => {}
                Some(text) => line(f, "model", text)?,
            }
            let in_text = turn.called_in_text();
            for call in &turn.calls {
                let label = if in_text { "text call" } else { "call" };
                line(f, label, &format!("{} {}", call.tool, call.arguments))?;
                for repair in &call.repairs {
                    line(f, "repair", &repair.to_string())?;
                }
                let failed = call.error.is_some();
                line(f, if failed { "error" } else { "result" }, &call.result)?;
            }
        }
        if let Some(why) = &trace.stopped {
            line(f, "stopped", why)?;
        }
        for (order, status) in &trace.changes {
            line(f, "changed", &format!("{order} is {status}"))?;
        }
        (trace.verdict.faults.iter()).try_for_each(|fault| line(f, "fault", fault))
    }
}

fn line(f: &mut Formatter<'_>, label: &str, text: &str) -> fmt::Result {
    let text = text.replace('\n', &format!("\n{:11}", ""));
    writeln!(f, "{label:>9}: {text}")
}
