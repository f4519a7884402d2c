//! How a call's time and memory grow with the size of its arguments.
//!
//! `cargo run --release -p tool-benches --bin scaling`

mod shapes;

use std::time::Duration;

use cpu_time::ThreadTime;
use peak_alloc::PeakAlloc;
use tool_runtime::Registry;

#[global_allocator]
static MEMORY: PeakAlloc = PeakAlloc;

const SIZES: [usize; 4] = [100_000, 400_000, 1_000_000, 4_000_000];
const RUNS: usize = 5;

/// The least CPU time of several calls, which leaves out most of what other programs cost, and the
/// most heap that one call held.
fn measure(registry: &Registry, tool: &str, text: &str, slips: bool) -> (Duration, usize) {
    let (mut time, mut heap) = (Duration::MAX, 0);
    for _ in 0..RUNS {
        MEMORY.reset_peak_usage();
        let (before, start) = (MEMORY.current_usage(), ThreadTime::now());
        let outcome = pollster::block_on(registry.call(&(), tool, text));
        time = time.min(start.elapsed());
        heap = heap.max(MEMORY.peak_usage() - before);
        assert!(!outcome.is_error(), "{tool}: {}", outcome.text());
        assert_eq!(!outcome.repairs().is_empty(), slips, "{tool}");
    }
    (time, heap)
}

fn main() {
    let registry = shapes::registry();
    println!("Each cell: nanoseconds / bytes of heap, for each byte of arguments.\n");
    println!("| Shape | Arguments | 100 kB | 400 kB | 1 MB | 4 MB |\n|---|---|---|---|---|---|");
    for shape in shapes::ALL {
        for slips in [false, true] {
            let cells = SIZES.map(|size| {
                let text = shape.text(size, slips);
                let (time, heap) = measure(&registry, shape.tool, &text, slips);
                let bytes = text.len() as f64;
                format!(
                    "{:.0} / {:.0}",
                    time.as_nanos() as f64 / bytes,
                    heap as f64 / bytes
                )
            });
            let state = if slips { "repaired" } else { "valid" };
            println!("| {} | {state} | {} |", shape.name, cells.join(" | "));
        }
    }
}
