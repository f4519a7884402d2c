//! Finds what makes a model misuse a set of tools, from the declarations alone. The
//! [manual](crate::manual::lint) lists the rules.
//!
//! ```
//! use tool_review::lint::Lint;
//! use tool_runtime::{Declaration, serde_json::json};
//!
//! let tools = [Declaration::new("get_time", "", json!({"type": "object", "properties": {}}))];
//! assert_eq!(Lint::new().check(&tools)[0].rule(), "missing_description");
//! ```

mod finding;
mod linter;
mod parsed;
mod rule;
mod rules;

pub use finding::Finding;
pub use linter::{Lint, UnknownRule};
pub use rule::{Level, Rule};

/// Every rule.
///
/// ```
/// for rule in tool_review::lint::rules() {
///     println!("{} ({}): {}", rule.id(), rule.level(), rule.reason());
/// }
/// ```
pub fn rules() -> &'static [Rule] {
    rules::ALL
}
