//! A call's time among few tools and among many.

use std::time::{Duration, Instant};

use tool_runtime::Registry;

use super::orders;

const COUNTS: [usize; 2] = [10, 10_000];
const ROUNDS: usize = 400;
const CALLS: u32 = 500;

fn time<'a>(registry: &Registry, names: impl Iterator<Item = &'a String>) -> Duration {
    let start = Instant::now();
    for name in names.take(CALLS as usize) {
        orders::call_validly(registry, name);
    }
    start.elapsed() / CALLS
}

pub(crate) fn run() {
    let registries = COUNTS.map(orders::registry);
    let mut least = [[Duration::MAX; 2]; COUNTS.len()];
    for round in 0..ROUNDS {
        for ((registry, names), [one, each]) in registries.iter().zip(&mut least) {
            let same = std::iter::repeat(&names[round * 31 % names.len()]);
            *one = time(registry, same).min(*one);
            // Among many tools, this finds each one's data gone from the nearest caches.
            let in_turn = names
                .iter()
                .cycle()
                .skip(round * CALLS as usize % names.len());
            *each = time(registry, in_turn).min(*each);
        }
    }
    println!("| Tools | One tool again and again, ns | Each tool in turn, ns |\n|---|---|---|");
    for (count, [one, each]) in COUNTS.iter().zip(least) {
        println!("| {count} | {} | {} |", one.as_nanos(), each.as_nanos());
    }
}
