//! What it costs to build a registry of 200 tools that share an enum of 300 variants.
//!
//! `cargo run --release -p tool-benches --bin shared_enum`

use cpu_time::ThreadTime;
use seq_macro::seq;
use tool_runtime::{Registry, Tools, tool, tools};

const RUNS: usize = 10;

seq!(N in 0..300 {
    #[derive(serde::Deserialize, schemars::JsonSchema)]
    enum Region {
        #(Region~N,)*
    }
});

seq!(N in 0..200 {
    #(
        /// Give a region's number.
        #[tool(read_only)]
        fn number_~N(
            /// The region.
            region: Region,
        ) -> u32 {
            region as u32
        }
    )*

    fn all() -> Tools {
        tools![#(number_~N,)*]
    }
});

fn resident_bytes() -> usize {
    memory_stats::memory_stats().unwrap().physical_mem
}

/// A registry, and the milliseconds of CPU time that it took.
fn build() -> (Registry, f64) {
    let start = ThreadTime::now();
    let registry = Registry::new(all()).unwrap();
    (registry, start.elapsed().as_secs_f64() * 1e3)
}

fn main() {
    let before = resident_bytes();
    let (registry, first) = build();
    let held = resident_bytes().saturating_sub(before);
    let least = (1..RUNS).map(|_| build().1).fold(first, f64::min);

    let call = registry.call(&(), "number_199", r#"{"region": "Region299"}"#);
    assert_eq!(pollster::block_on(call).text(), "299");
    let declared = serde_json::to_string(registry.declarations()).unwrap();

    println!(
        "| First build, ms | Least of {RUNS}, ms | Resident memory, KiB | Declarations, KiB |"
    );
    println!("|---|---|---|---|");
    println!(
        "| {first:.1} | {least:.1} | {} | {} |",
        held / 1024,
        declared.len() / 1024
    );
}
