//! What the runtime writes in `_meta` and gives no accessor for.

use std::collections::BTreeMap;

use serde_json::Value;
use tool_runtime::Declaration;
use tool_schema::meta::{ALIASES, AT_LEAST_ONE_OF, ERRORS, EXACTLY_ONE_OF};
use tool_schema::raw;

pub(crate) fn errors(tool: &Declaration) -> &[Value] {
    raw::list(tool.meta(ERRORS))
}

/// Each alias, with the parameter that it stands for. A name that the schema declares is no alias.
pub(crate) fn aliases(tool: &Declaration) -> BTreeMap<&str, &str> {
    raw::members(tool.meta(ALIASES))
        .filter(|(alias, _)| tool.input_schema()["properties"].get(alias).is_none())
        .filter_map(|(alias, name)| Some((alias.as_str(), name.as_str()?)))
        .filter(|(alias, name)| alias != name)
        .collect()
}

/// Parameters of which a call must give exactly one, or at least one.
#[derive(PartialEq, Eq, Hash)]
pub(crate) struct Group<'a> {
    /// The names are sorted, so that groups compare equal in any order.
    pub(crate) names: Vec<&'a str>,
    pub(crate) only_one: bool,
}

pub(crate) fn groups(tool: &Declaration) -> Vec<Group<'_>> {
    let mut groups = Vec::new();
    for (key, only_one) in [(EXACTLY_ONE_OF, true), (AT_LEAST_ONE_OF, false)] {
        for group in raw::list(tool.meta(key)).iter().filter_map(Value::as_array) {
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
