//! Finds what makes a model misuse a set of tools, from the declarations alone.
//!
//! ```
//! use tool_review::lint::Lint;
//! use tool_runtime::{Declaration, serde_json::json};
//!
//! let tools = [Declaration::new("get_time", "", json!({"type": "object", "properties": {}}))];
//! assert_eq!(Lint::new().check(&tools)[0].rule(), "missing_description");
//! ```

mod finding;
mod reading;
mod rule;
mod rules;
mod run;

pub use finding::Finding;
pub use rule::{Level, Rule};
pub use run::{Lint, UnknownRule};

/// Every rule.
pub fn rules() -> &'static [Rule] {
    rules::ALL
}
