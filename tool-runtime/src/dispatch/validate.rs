//! Parses, validates and repairs a call's arguments, without running the tool or any hook.

use serde_json::Value;
use tool_schema::json::Json;
use tool_schema::validate::Report;
use tracing::Span;

use super::find;
use crate::call::Arguments;
use crate::catalog::{Config, RegisteredTool, View};
use crate::error::ToolError;

/// Finds the tool, and puts its checked arguments in `value`.
pub(super) fn validate<'a>(
    view: &'a View,
    name: &str,
    arguments: &'a Arguments<'_>,
    value: &mut Json<'a>,
    report: &mut Report,
    span: &Span,
) -> Result<&'a RegisteredTool, ToolError> {
    let _entered = span.enter();
    let tool = find::find(view, name)?;
    let settings = view.catalog.config.settings(tool.read_only);
    tool.signature
        .check(arguments.raw(), settings, value, report);
    if report.is_ok() {
        Ok(tool)
    } else {
        Err(ToolError::from_report(name, std::mem::take(report)))
    }
}

/// Goes as far as deserializing, and gives the value that the function would get.
fn checked_value(
    tool: &RegisteredTool,
    config: &Config,
    arguments: &Arguments<'_>,
) -> Result<Value, Report> {
    let (mut value, mut report) = (Json::Null, Report::default());
    let settings = config.settings(tool.read_only);
    tool.signature
        .check(arguments.raw(), settings, &mut value, &mut report);
    if !report.is_ok() {
        return Err(report);
    }
    tool.signature.to_value(&value)
}

pub(crate) fn check_call(
    view: &View,
    name: &str,
    arguments: &Arguments<'_>,
) -> Result<Value, ToolError> {
    checked_value(find::find(view, name)?, &view.catalog.config, arguments)
        .map_err(|report| ToolError::from_report(name, report))
}

/// Why a call that the programmer wrote would be refused.
pub(crate) fn validation_error(
    tool: &RegisteredTool,
    config: &Config,
    arguments: &Arguments<'_>,
) -> Option<String> {
    checked_value(tool, config, arguments).err()?.summary()
}
