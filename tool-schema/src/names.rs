//! Names that are derived: replacements for those that a model API refuses, and names of links.

use std::collections::{BTreeMap, HashSet};

/// The longest name that every model API takes.
pub const MAX_LENGTH: usize = 64;

/// Maps each name that is too long, or that `spell` changes, to a distinct one in ASCII.
///
/// A name that is already good keeps itself, so a new name never hides a declared one. Where a
/// spelling is taken or too long, it ends with `suffix(name, attempt)`, counting attempts from 0.
pub fn replacements<'a>(
    names: impl IntoIterator<Item = &'a str>,
    spell: impl Fn(&str) -> String,
    suffix: impl Fn(&str, u32) -> String,
) -> BTreeMap<String, String> {
    let (good, refused): (Vec<_>, Vec<_>) = names
        .into_iter()
        .partition(|name| name.len() <= MAX_LENGTH && spell(name) == *name);
    let mut taken: HashSet<_> = good.into_iter().map(str::to_owned).collect();
    let mut changed = BTreeMap::new();
    for name in refused {
        let plain = spell(name);
        let (mut spelt, mut attempt) = (plain.clone(), 0);
        while spelt.len() > MAX_LENGTH || !taken.insert(spelt.clone()) {
            let suffix = suffix(name, attempt);
            spelt = format!("{plain:.keep$}{suffix}", keep = MAX_LENGTH - suffix.len());
            attempt += 1;
        }
        changed.insert(name.to_owned(), spelt);
    }
    changed
}

/// The `name` that MCP requires of a resource link: the last segment of its URI.
pub fn link_name(uri: &str) -> &str {
    uri.rsplit('/').find(|part| !part.is_empty()).unwrap_or(uri)
}
