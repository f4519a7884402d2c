//! The calls that two threads make on one tool of one registry, against one thread.

use std::hint::black_box;
use std::sync::Barrier;
use std::thread;
use std::time::Instant;

use tool_runtime::Registry;

use super::orders;

const ROUNDS: usize = 40;
/// Enough that the system has time to give each thread a core of its own.
const CALLS: u32 = 200_000;

thread_local! {
    static OWN: (Registry, Vec<String>) = orders::registry(10);
}

/// Calls a second, from the first thread's start to the last one's end.
fn rate(threads: u32, work: &(dyn Fn() + Sync)) -> f64 {
    let barrier = Barrier::new(threads as usize);
    let worker = || {
        work();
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
    let own_registry = || OWN.with(|(registry, names)| orders::call_validly(registry, &names[0]));
    // Each step waits for the last, so it leaves most of a core idle, and doubles even where the
    // two threads are halves of one core.
    let waiting = || {
        black_box((0..200).fold(black_box(3_u64), |number, _| {
            number.wrapping_mul(number) ^ 1
        }));
    };
    let works: [(&str, &(dyn Fn() + Sync)); 3] = [
        ("A call, on one registry", &call),
        ("Control: a registry for each thread", &own_registry),
        ("Control: a chain of multiplications", &waiting),
    ];

    let mut rates = works.map(|_| [Vec::new(), Vec::new()]);
    for _ in 0..ROUNDS {
        for ((_, work), [one, two]) in works.iter().zip(&mut rates) {
            one.push(rate(1, *work) / 1e6);
            two.push(rate(2, *work) / 1e6);
        }
    }
    println!("| Millions a second | One thread | Two threads | Ratio | Ratio of the best rounds |");
    println!("|---|---|---|---|---|");
    for ((label, _), mut rates) in works.iter().zip(rates) {
        rates
            .iter_mut()
            .for_each(|rates| rates.sort_by(f64::total_cmp));
        let ranked = |rank: usize| (rates[0][rank], rates[1][rank]);
        let ((one, two), (best_one, best_two)) = (ranked(ROUNDS / 2), ranked(ROUNDS - 1));
        let (ratio, best) = (two / one, best_two / best_one);
        println!("| {label} | {one:.2} | {two:.2} | {ratio:.2} | {best:.2} |");
    }
}
