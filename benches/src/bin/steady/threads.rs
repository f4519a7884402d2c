//! The calls that two threads make on one tool of one registry, against one thread.

use std::hint::black_box;
use std::sync::Barrier;
use std::thread;
use std::time::Instant;

use serde_json::Value;

use crate::orders;

const ROUNDS: usize = 40;
/// Enough that the system has time to give each thread a core of its own.
const CALLS: u32 = 200_000;

/// Calls a second, from the first thread's start to the last one's end.
fn rate(threads: u32, work: &(dyn Fn() + Sync)) -> f64 {
    let barrier = Barrier::new(threads as usize);
    let worker = || {
        barrier.wait();
        let start = Instant::now();
        (0..CALLS).for_each(|_| work());
        (start, Instant::now())
    };
    let (start, end) = thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(worker)).collect();
        let spans = workers.into_iter().map(|worker| worker.join().unwrap());
        spans.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).unwrap()
    });
    f64::from(threads * CALLS) / (end - start).as_secs_f64()
}

pub(crate) fn run() {
    let (registry, names) = orders::registry(10);
    let call = || orders::call_validly(&registry, &names[0]);
    // Shares nothing, and so shows what the machine allows.
    let control = || {
        drop(black_box(serde_json::from_str::<Value>(black_box(
            orders::VALID,
        ))))
    };
    let works: [(&str, &(dyn Fn() + Sync)); 2] = [
        ("A call", &call),
        ("Control: parsing its arguments", &control),
    ];

    let mut best = [[0.0; 2]; 2];
    for _ in 0..ROUNDS {
        for ((_, work), [one, two]) in works.iter().zip(&mut best) {
            *one = rate(1, *work).max(*one);
            *two = rate(2, *work).max(*two);
        }
    }
    println!("| Millions a second | One thread | Two threads | Ratio |\n|---|---|---|---|");
    for ((label, _), [one, two]) in works.iter().zip(best) {
        println!(
            "| {label} | {:.2} | {:.2} | {:.2} |",
            one / 1e6,
            two / 1e6,
            two / one
        );
    }
}
