//! The names that tools are offered under. Several APIs refuse a dot, and rig passes it on.

use std::collections::BTreeMap;

use tool_runtime::Declaration;
use tool_schema::names::replacements;

/// Maps each registered name to the one that the model is offered.
pub(crate) struct Names(BTreeMap<String, String>);

impl Names {
    pub(crate) fn new(declarations: &[Declaration]) -> Self {
        let registered = || declarations.iter().map(Declaration::name);
        let mut offered = replacements(
            registered(),
            |name| name.replace('.', "_"),
            |_, attempt| format!("_{}", attempt + 2),
        );
        for name in registered() {
            offered.entry(name.into()).or_insert_with(|| name.into());
        }
        Self(offered)
    }

    pub(crate) fn offered(&self, registered: &str) -> Option<&str> {
        self.0.get(registered).map(String::as_str)
    }

    pub(crate) fn registered(&self, offered: &str) -> Option<&str> {
        let (registered, _) = self.0.iter().find(|(_, name)| *name == offered)?;
        Some(registered)
    }
}
