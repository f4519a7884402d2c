//! The stages that run none of the application's functions: find, parse, check and repair.

use serde_json::Value;
use tracing::Span;

use super::{deserialize, find, parse};
use crate::check::{Report, Settings};
use crate::json::Json;
use crate::registry::{Entry, Options, View};
use crate::{Arguments, ToolError};

/// Finds the tool, and puts its checked arguments in `value`.
pub(super) fn admit<'a>(
    view: &'a View,
    name: &str,
    arguments: &'a Arguments<'_>,
    value: &mut Json<'a>,
    report: &mut Report,
    span: &Span,
) -> Result<&'a Entry, ToolError> {
    let _entered = span.enter();
    let entry = find::find(view, name)?;
    if checked(entry, &view.shared.options, arguments, value, report) {
        Ok(entry)
    } else {
        Err(std::mem::take(report).into_error(name))
    }
}

/// Parses into `value`, checks and repairs, and says whether the call may go on.
fn checked<'a>(
    entry: &'a Entry,
    options: &Options,
    arguments: &'a Arguments<'_>,
    value: &mut Json<'a>,
    report: &mut Report,
) -> bool {
    let Some(size) = parse::parse(arguments, options, value, report) else {
        return false;
    };
    let settings = Settings {
        repair: options.repair,
        drop_blanks: entry.read_only,
        max_depth: options.max_depth,
    };
    entry.check.run(value, size, settings, report);
    if !report.is_clean() {
        // A bad date beside a bad count should not cost the model a second try.
        deserialize::verify(entry, value, report);
    }
    report.is_clean()
}

/// Goes as far as deserializing, and gives the value that the function would get.
fn verified(entry: &Entry, options: &Options, arguments: &Arguments<'_>) -> Result<Value, Report> {
    let (mut value, mut report) = (Json::Null, Report::default());
    if !checked(entry, options, arguments, &mut value, &mut report) {
        return Err(report);
    }
    deserialize::to_value(entry, &value)
}

pub(crate) fn check(
    view: &View,
    name: &str,
    arguments: &Arguments<'_>,
) -> Result<Value, ToolError> {
    verified(find::find(view, name)?, &view.shared.options, arguments)
        .map_err(|report| report.into_error(name))
}

/// Why a call that the programmer wrote would be refused.
pub(crate) fn objection(
    entry: &Entry,
    options: &Options,
    arguments: &Arguments<'_>,
) -> Option<String> {
    verified(entry, options, arguments).err()?.summary()
}
