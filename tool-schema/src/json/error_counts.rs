//! Counts the errors that a deserialization makes, including those that serde then discards.
//!
//! serde reads an untagged enum or a flattened field from its own buffer, where a deserializer cannot
//! follow. It drops the error of each variant that fails, and of a flattened `Option` that fails. But
//! those errors are of our type, so counting them shows what serde tried.

use std::cell::Cell;

/// How many errors of each kind were made.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct ErrorCounts {
    pub(crate) all: usize,
    pub(crate) wrong_type: usize,
    pub(crate) missing: usize,
    /// Untagged enums in which no variant fitted.
    pub(crate) no_variant: usize,
    /// Refusals by a type's own parser.
    pub(crate) parser: usize,
    /// Those of `parser` that come from a UUID, a date or an address.
    pub(crate) malformed: usize,
}

thread_local! {
    // serde makes an error through a function with no `self`, so there is nowhere else to count.
    static COUNTS: Cell<ErrorCounts> = Cell::default();
}

pub(super) fn record(add: impl FnOnce(&mut ErrorCounts)) {
    let mut counts = COUNTS.get();
    add(&mut counts);
    COUNTS.set(counts);
}

/// Runs `deserialize`, and gives the errors that were made meanwhile.
pub(crate) fn count_errors<T>(deserialize: impl FnOnce() -> T) -> (T, ErrorCounts) {
    let outer = COUNTS.replace(ErrorCounts::default());
    let result = deserialize();
    (result, COUNTS.replace(outer))
}
