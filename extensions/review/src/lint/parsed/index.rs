//! Finds the tools that have something in common, so that no rule compares every pair.

use std::collections::HashMap;
use std::hash::Hash;

/// The positions of tools in their set, by key. Tools are inserted in order.
pub(in crate::lint) struct Index<K>(HashMap<K, Vec<usize>>);

impl<K> Default for Index<K> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Hash + Eq> Index<K> {
    pub(in crate::lint) fn insert(&mut self, key: K, position: usize) {
        self.0.entry(key).or_default().push(position);
    }

    pub(in crate::lint) fn get(&self, key: &K) -> &[usize] {
        self.0.get(key).map_or(&[], Vec::as_slice)
    }
}

/// The three lowest positions in any of these rising lists, which is as many as a finding names.
pub(in crate::lint) fn first_three(
    lists: impl IntoIterator<Item = impl Iterator<Item = usize>>,
) -> Vec<usize> {
    let mut first: Vec<_> = lists.into_iter().flat_map(|list| list.take(3)).collect();
    first.sort_unstable();
    first.dedup();
    first.truncate(3);
    first
}
