//! Ids for calls that were written as text.
//!
//! They are random, because a model may give the very same response in two turns. So `reply` cannot
//! work them out again, and takes them from the outcomes. Each ends in its call's position, by which
//! outcomes in the wrong order are still refused.

use std::hash::{BuildHasher, RandomState};

use tool_runtime::Outcome;

const DIGITS: &[u8; 62] = b"0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
/// Mistral's templates take only ids of nine letters or digits.
const RANDOM_DIGITS: usize = 7;
const POSITION_DIGITS: usize = 2;

/// An id for each of `count` calls: its outcome's, or else a new one.
pub(super) fn assign(count: usize, text: &str, outcomes: &[Outcome]) -> Vec<String> {
    // Each `RandomState` has other keys, even on a target that has no source of randomness.
    let random = RandomState::new();
    let seed = random.hash_one(text);
    let id = |position: usize| {
        let suffix = digits(position as u64, POSITION_DIGITS);
        let given = outcomes.get(position).and_then(Outcome::call_id);
        match given.filter(|id| id.ends_with(&suffix)) {
            Some(id) => id.to_owned(),
            None => digits(random.hash_one((seed, position)), RANDOM_DIGITS) + &suffix,
        }
    };
    (0..count).map(id).collect()
}

fn digits(mut number: u64, count: usize) -> String {
    let digit = |_| {
        let digit = DIGITS[(number % 62) as usize];
        number /= 62;
        char::from(digit)
    };
    (0..count).map(digit).collect()
}
