//! One span for each call, named by OpenTelemetry's GenAI conventions. Arguments and results are
//! left out: they hold users' data.

use tracing::Span;
use tracing::field::Empty;

use crate::text::tame;
use crate::{ErrorKind, Outcome};

pub(super) fn span(name: &str, id: Option<&str>) -> Span {
    tracing::info_span!(
        "execute_tool",
        otel.name = format!("execute_tool {}", tame(name, 80)),
        otel.status_code = Empty,
        gen_ai.operation.name = "execute_tool",
        gen_ai.tool.name = tame(name, 80),
        "gen_ai.tool.type" = "function",
        gen_ai.tool.call.id = id.map(|id| tame(id, 80)),
        "error.type" = Empty,
    )
}

#[inline]
pub(super) fn record(span: &Span, outcome: &Outcome) {
    if outcome.is_error() || !outcome.repairs().is_empty() {
        record_trouble(span, outcome);
    }
}

fn record_trouble(span: &Span, outcome: &Outcome) {
    if !outcome.repairs().is_empty() {
        tracing::debug!(parent: span, repairs = outcome.repairs().len(), "the arguments were repaired");
    }
    let Some(error) = outcome.error() else { return };
    span.record("error.type", error.code())
        .record("otel.status_code", "ERROR");
    if matches!(error.kind(), ErrorKind::Unknown | ErrorKind::DatabaseError) {
        tracing::error!(parent: span, tool = outcome.tool(), cause = error.cause_text(), "the tool failed");
    } else if std::error::Error::source(error).is_some() {
        tracing::debug!(parent: span, cause = error.cause_text(), "the tool gave an error");
    }
}
