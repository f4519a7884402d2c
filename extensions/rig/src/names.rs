//! The names that tools are offered under. Several APIs refuse a dot, and rig passes it on.

use std::collections::{HashMap, HashSet};

use tool_runtime::Declaration;

const MAX_LENGTH: usize = 64;

/// From the registered name to the offered one.
pub(crate) struct Names(HashMap<String, String>);

impl Names {
    pub(crate) fn new(declarations: &[Declaration]) -> Self {
        let registered = || declarations.iter().map(Declaration::name);
        // A name that is fine as it is never gives way to a changed one.
        let mut taken: HashSet<String> = registered().map(str::to_owned).collect();
        let mut offer = |name: &str| {
            if !name.contains('.') {
                return name.to_owned();
            }
            let plain = name.replace('.', "_");
            let (mut offered, mut count) = (plain.clone(), 1);
            while !taken.insert(offered.clone()) {
                count += 1;
                let suffix = format!("_{count}");
                offered = plain.chars().take(MAX_LENGTH - suffix.len()).collect();
                offered.push_str(&suffix);
            }
            offered
        };
        Self(
            registered()
                .map(|name| (name.into(), offer(name)))
                .collect(),
        )
    }

    pub(crate) fn offered(&self, registered: &str) -> Option<&str> {
        self.0.get(registered).map(String::as_str)
    }

    pub(crate) fn registered(&self, offered: &str) -> Option<&str> {
        let (registered, _) = self.0.iter().find(|(_, name)| *name == offered)?;
        Some(registered)
    }
}
