//! One span for each call, named by OpenTelemetry's GenAI conventions. Arguments and results are
//! left out: they hold users' data.

use tool_schema::text::escape_truncated;
use tracing::Span;
use tracing::field::Empty;

use crate::call::Outcome;
use crate::error::ErrorKind;

pub(super) fn span(name: &str, id: Option<&str>) -> Span {
    tracing::info_span!(
        "execute_tool",
        otel.name = format!("execute_tool {}", escape_truncated(name, 80)),
        otel.status_code = Empty,
        gen_ai.operation.name = "execute_tool",
        gen_ai.tool.name = escape_truncated(name, 80),
        "gen_ai.tool.type" = "function",
        gen_ai.tool.call.id = id.map(|id| escape_truncated(id, 80)),
        "error.type" = Empty,
    )
}

pub(super) fn record(span: &Span, outcome: &Outcome) {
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
