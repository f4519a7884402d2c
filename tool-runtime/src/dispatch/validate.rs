//! Parses, validates and repairs a call's arguments, without running the tool or any hook.

use serde_json::Value;
use tool_schema::json::Json;
use tool_schema::validate::Report;
use tracing::Span;

use super::find;
use crate::call::Arguments;
use crate::catalog::{Config, RegisteredTool, View};
use crate::error::ToolError;

/// Finds the tool, and gives it with its checked arguments.
pub(super) fn validate<'a>(
    view: &'a View,
    name: &str,
    arguments: &'a Arguments<'_>,
    report: &mut Report,
    span: &Span,
) -> Result<(&'a RegisteredTool, Json<'a>), ToolError> {
    let _entered = span.enter();
    let tool = find::find(view, name)?;
    let settings = view.catalog.config.settings(tool.read_only);
    match tool.signature.check(arguments.raw(), settings, report) {
        Some(value) => Ok((tool, value)),
        None => Err(ToolError::from_report(name, std::mem::take(report))),
    }
}

/// Goes as far as deserializing, and gives the value that the function would get.
pub(crate) fn checked_value(
    tool: &RegisteredTool,
    config: &Config,
    arguments: &Arguments<'_>,
) -> Result<Value, Report> {
    let (settings, mut report) = (config.settings(tool.read_only), Report::default());
    let value = tool.signature.check(arguments.raw(), settings, &mut report);
    tool.signature.to_value(&value.ok_or(report)?)
}

pub(crate) fn check_call(
    view: &View,
    name: &str,
    arguments: &Arguments<'_>,
) -> Result<Value, ToolError> {
    checked_value(find::find(view, name)?, &view.catalog.config, arguments)
        .map_err(|report| ToolError::from_report(name, report))
}
