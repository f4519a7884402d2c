//! Finds what makes a model misuse a set of tools, from the declarations alone.
//!
//! ```
//! use tool_review::lint;
//! use tool_runtime::{Declaration, serde_json::json};
//!
//! let tools = [Declaration::new("get_time", "", json!({"type": "object", "properties": {}}))];
//! assert_eq!(lint::check(&tools)[0].rule(), "missing_description");
//! ```

mod finding;
mod reading;
mod rule;
mod rules;
mod run;

use tool_runtime::Declaration;

pub use finding::Finding;
pub use rule::{Level, Rule};
pub use run::{Lint, UnknownRule};

/// Every rule.
pub fn rules() -> &'static [Rule] {
    rules::ALL
}

/// The findings of [`Lint::new`].
pub fn check(declarations: &[Declaration]) -> Vec<Finding> {
    Lint::new().check(declarations)
}

/// The assertion for a test. To fail on warnings too, see [`Lint::deny_warnings`].
///
/// # Panics
/// If there is an error, or there are no tools.
#[track_caller]
pub fn assert_clean(declarations: &[Declaration]) {
    Lint::new().assert_clean(declarations);
}
