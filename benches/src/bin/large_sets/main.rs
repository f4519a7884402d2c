//! How the time to send, show, lint and compare tools grows with their number and their size.
//!
//! `cargo run -p tool-benches --bin large_sets`, with a word of a row's name to run only some.

mod cases;

use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use cpu_time::ThreadTime;

use cases::Case;

const RUNS: usize = 5;
/// A case that has taken this long is not run again.
const ENOUGH: Duration = Duration::from_secs(2);

/// The least CPU time of several runs, which leaves out most of what other programs cost.
fn measure(case: &Case, size: usize, digest: &mut DefaultHasher) -> f64 {
    let run = (case.prepare)(size);
    let (mut least, mut output, began) = (Duration::MAX, String::new(), ThreadTime::now());
    for _ in (0..RUNS).take_while(|_| began.elapsed() < ENOUGH) {
        let start = ThreadTime::now();
        output = run();
        least = least.min(start.elapsed());
    }
    output.hash(digest);
    least.as_secs_f64() * 1_000.0
}

fn main() {
    let wanted = std::env::args().nth(1).unwrap_or_default();
    // The first count of tokens loads the vocabulary.
    tool_review::tokens(&cases::tool(serde_json::json!({})));
    println!("| Case | Size | A tenth, ms | Whole, ms | Ratio | Digest of the output |");
    println!("|---|---|---|---|---|---|");
    for case in cases::ALL.iter().filter(|case| case.name.contains(&wanted)) {
        let mut digest = DefaultHasher::new();
        let [small, large] = [case.size / 10, case.size].map(|n| measure(case, n, &mut digest));
        println!(
            "| {} | {} | {small:.0} | {large:.0} | {:.1} | {:016x} |",
            case.name,
            case.size,
            large / small,
            digest.finish()
        );
    }
}
