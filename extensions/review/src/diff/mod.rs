//! What changed between two tool sets, and whether it breaks their callers.
//!
//! An input change is compatible only if every call that was valid stays valid. What cannot be
//! proved so is breaking.
//!
//! ```
//! use tool_review::diff::{Differ, Impact};
//! use tool_runtime::{Declaration, serde_json::json};
//!
//! let tool = |most: u32| {
//!     let schema = json!({"type": "object", "properties": {"limit": {"maximum": most}}});
//!     [Declaration::new("list_orders", "List the orders.", schema)]
//! };
//! let diff = Differ::new().compare(&tool(100), &tool(50));
//! assert_eq!(diff.changes()[0].impact(), Impact::Breaking);
//! assert_eq!(diff.changes()[0].message(), "input `limit`: `maximum` went from 100 to 50");
//! ```

mod change;
mod errors;
mod groups;
mod hints;
mod input;
mod markdown;
mod rename;
mod schema;
mod tool;
mod values;

use std::collections::{BTreeMap, HashMap};

use serde::Serialize;
use tool_runtime::Declaration;

pub use change::{Change, Impact};

use crate::tokens::tokens;

/// The changes from one tool set to another. [`Differ::compare`] makes one.
///
/// ```
/// # use tool_review::diff::Differ;
/// # use tool_runtime::{Declaration, serde_json::json};
/// let old = [Declaration::new("get_time", "Tell the time.", json!({"type": "object"}))];
/// let diff = Differ::new().compare(&old, &[]);
///
/// assert!(diff.is_breaking());
/// assert_eq!(diff.changes()[0].tool(), "get_time");
/// assert_eq!(diff.changes()[0].message(), "the tool was removed");
/// assert!(diff.summary().starts_with("1 breaking, 0 compatible"));
/// assert!(diff.markdown().contains("- **breaking**: the tool was removed"));
/// ```
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Diff {
    version: u32,
    changes: Vec<Change>,
    tokens_before: usize,
    tokens_after: usize,
    token_changes: BTreeMap<String, isize>,
}

/// The comparison, with its settings.
#[derive(Debug, Clone, Default)]
#[must_use]
pub struct Differ {
    assume_closed: bool,
}

impl Differ {
    /// Makes no assumption about callers.
    pub fn new() -> Self {
        Self::default()
    }

    /// Assumes that callers send only declared keys, so that a new optional parameter is compatible
    /// even in a schema without `additionalProperties: false`.
    ///
    /// ```
    /// # use tool_review::diff::Differ;
    /// # use tool_runtime::{Declaration, serde_json::json};
    /// let tool = |properties| {
    ///     let schema = json!({"type": "object", "properties": properties});
    ///     [Declaration::new("list_orders", "List the orders.", schema)]
    /// };
    /// let (old, new) = (tool(json!({})), tool(json!({"day": {"type": "string"}})));
    ///
    /// // The old schema took any value under `day`.
    /// assert!(Differ::new().compare(&old, &new).is_breaking());
    /// assert!(!Differ::new().assume_closed(true).compare(&old, &new).is_breaking());
    /// ```
    pub fn assume_closed(mut self, assume: bool) -> Self {
        self.assume_closed = assume;
        self
    }

    /// Compares two tool sets. Tools are matched by name, and their order does not count.
    ///
    /// ```
    /// # use tool_review::diff::{Differ, Impact};
    /// # use tool_runtime::{Declaration, serde_json::json};
    /// let tool = |text| [Declaration::new("get_time", text, json!({"type": "object"}))];
    /// let diff = Differ::new().compare(&tool("Tell the time."), &tool("Tell the time, in UTC."));
    /// assert_eq!(diff.changes()[0].impact(), Impact::Wording);
    /// ```
    pub fn compare(&self, old: &[Declaration], new: &[Declaration]) -> Diff {
        let mut pairs: BTreeMap<&str, [Option<&Declaration>; 2]> = BTreeMap::new();
        for (side, tools) in [old, new].into_iter().enumerate() {
            for tool in tools {
                pairs.entry(tool.name()).or_default()[side] = Some(tool);
            }
        }
        pair_renamed(&mut pairs);
        let mut diff = Diff {
            version: 1,
            changes: Vec::new(),
            tokens_before: 0,
            tokens_after: 0,
            token_changes: BTreeMap::new(),
        };
        for (&name, &pair) in &pairs {
            let mut changes = match pair {
                [Some(old), Some(new)] => tool::compare(old, new, self.assume_closed),
                [Some(_), None] => vec![(Impact::Breaking, "the tool was removed".to_owned())],
                [None, _] => vec![(Impact::Compatible, "the tool was added".to_owned())],
            };
            changes.sort_by_key(|(impact, _)| *impact);
            let [before, after] = pair.map(|tool| tool.map_or(0, tokens));
            diff.tokens_before += before;
            diff.tokens_after += after;
            if !changes.is_empty() {
                diff.token_changes
                    .insert(name.to_owned(), after.cast_signed() - before.cast_signed());
            }
            for (impact, message) in changes {
                diff.changes.push(Change {
                    tool: name.to_owned(),
                    impact,
                    message,
                });
            }
        }
        diff
    }
}

/// Treats an added tool as a rename of a removed one with the same description and input.
fn pair_renamed(pairs: &mut BTreeMap<&str, [Option<&Declaration>; 2]>) {
    let mut added = HashMap::<_, Vec<_>>::new();
    // Each list is in reverse, so that tools which are alike pair up in the order of their names.
    for pair in pairs.values().rev() {
        if let [None, Some(new)] = *pair {
            let content = (new.description(), new.input_schema());
            added.entry(content).or_default().push(new);
        }
    }
    let mut renamed = Vec::new();
    for pair in pairs.values_mut() {
        if let [Some(old), None] = *pair
            && !old.description().is_empty()
        {
            let content = (old.description(), old.input_schema());
            pair[1] = added.get_mut(&content).and_then(Vec::pop);
            renamed.extend(pair[1]);
        }
    }
    for new in renamed {
        pairs.remove(new.name());
    }
}

impl Diff {
    /// Every change, by tool, and the most severe first within a tool.
    pub fn changes(&self) -> &[Change] {
        &self.changes
    }

    /// Whether any change is breaking.
    pub fn is_breaking(&self) -> bool {
        self.count(Impact::Breaking) > 0
    }

    fn count(&self, impact: Impact) -> usize {
        self.changes.iter().filter(|it| it.impact == impact).count()
    }

    /// How many [`tokens`] a changed tool gained or lost.
    pub fn token_change(&self, tool: &str) -> isize {
        self.token_changes.get(tool).copied().unwrap_or_default()
    }

    /// The totals, in one line.
    pub fn summary(&self) -> String {
        let (before, after) = (self.tokens_before, self.tokens_after);
        if self.changes.is_empty() {
            return format!("No changes. Tokens: {after}.");
        }
        let counts = [Impact::Breaking, Impact::Compatible, Impact::Wording]
            .map(|impact| format!("{} {impact}", self.count(impact)));
        let gain = after.cast_signed() - before.cast_signed();
        format!(
            "{}. Tokens: {before} to {after} ({gain:+}).",
            counts.join(", ")
        )
    }
}
