//! Puts the guards in front of the servers' tools.

use std::error::Error;

use tool_runtime::{CheckedCall, Hook, Outcome, Registry, Tools, Verdict};
use tool_schema::text::count;

use super::arguments::Arguments;
use crate::terminal::warn;

const ALL_WRITE: &str = "every tool counts as a write unless --trust-hints or --pin says otherwise";

pub(super) fn build(tools: Tools, arguments: &Arguments) -> anyhow::Result<Registry<()>> {
    let mut builder = Registry::builder().tools(tools).hook(ReportFailures);
    if let Some(characters) = arguments.max_output {
        builder = builder.max_output(characters);
    }
    if arguments.confirm_writes {
        if !arguments.keeps_hints() {
            warn(&format!(
                "--confirm-writes asks about every call: {ALL_WRITE}"
            ));
        }
        builder = builder
            .single_user()
            .guard(|(), call| match call.declaration().is_read_only() {
                true => Verdict::Allow,
                false => Verdict::Ask("This call may change something.".into()),
            });
    }
    let registry = builder.build()?;
    if !arguments.read_only {
        return Ok(registry);
    }
    let readers = registry.read_only();
    let writers = registry.declarations().len() - readers.declarations().len();
    if writers > 0 {
        let why = match arguments.keeps_hints() {
            true => " that may write".to_owned(),
            false => format!(": {ALL_WRITE}"),
        };
        warn(&format!(
            "--read-only leaves out {}{why}",
            count(writers, "tool")
        ));
    }
    Ok(readers)
}

/// The model is told only what follows from a server's failure, so its cause goes to stderr.
struct ReportFailures;

impl Hook for ReportFailures {
    async fn after(&self, (): &(), call: &CheckedCall, outcome: &mut Outcome) {
        if let Some(cause) = outcome.error().and_then(Error::source) {
            warn(&format!("{}: {cause}", call.tool()));
        }
    }
}
