//! What the runtime writes in `_meta` and gives no accessor for.

use serde_json::Value;
use tool_runtime::Declaration;

pub(crate) const PREFIX: &str = "tool-runtime/";
pub(crate) const ALLOW: &str = "tool-runtime/allow";
pub(crate) const CONFIRM: &str = "tool-runtime/confirm";
pub(crate) const EXAMPLES: &str = "tool-runtime/examples";
pub(crate) const ONCE: &str = "tool-runtime/onceMs";
pub(crate) const TAGS: &str = "tool-runtime/tags";
pub(crate) const ERRORS: &str = "tool-runtime/errors";
pub(crate) const EXACTLY_ONE_OF: &str = "tool-runtime/exactlyOneOf";
pub(crate) const AT_LEAST_ONE_OF: &str = "tool-runtime/atLeastOneOf";

pub(crate) fn errors(tool: &Declaration) -> &[Value] {
    list(tool, ERRORS)
}

pub(crate) fn list<'a>(tool: &'a Declaration, key: &str) -> &'a [Value] {
    tool.meta(key)
        .and_then(Value::as_array)
        .map_or(&[], Vec::as_slice)
}

/// Either/or parameters.
#[derive(PartialEq)]
pub(crate) struct Group<'a> {
    /// Sorted.
    pub(crate) names: Vec<&'a str>,
    pub(crate) only_one: bool,
}

pub(crate) fn groups(tool: &Declaration) -> Vec<Group<'_>> {
    let mut groups = Vec::new();
    for (key, only_one) in [(EXACTLY_ONE_OF, true), (AT_LEAST_ONE_OF, false)] {
        for group in list(tool, key).iter().filter_map(Value::as_array) {
            let mut names: Vec<_> = group.iter().filter_map(Value::as_str).collect();
            names.sort_unstable();
            groups.push(Group { names, only_one });
        }
    }
    groups
}

impl std::fmt::Display for Group<'_> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let how_many = if self.only_one { "exactly" } else { "at least" };
        write!(f, "{how_many} one of `{}`", self.names.join("`, `"))
    }
}
